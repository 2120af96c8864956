package lanes

// Spot is a place in a lane, as a target of the mouse.
type Spot struct {
	Lane, Row int
	// HasCard is false for a heading, and for the space under the last card.
	HasCard bool
}

// Press goes to a spot, and lets the mouse take hold of any card there.
func (c *Cursor) Press(spot Spot) {
	if !spot.HasCard {
		c.Step(spot.Lane-c.lane, 0)
		return
	}
	before := c.selected
	c.goTo(spot.Lane, spot.Row)
	if c.selected == "" {
		return
	}
	c.PickUp()
	c.carried.byMouse = true
	c.carried.isClick = c.selected == before
}

// Dragging reports whether the mouse holds a card.
func (c *Cursor) Dragging() bool { return c.carried != nil && c.carried.byMouse }

// DragTo carries the card that the mouse holds to a spot.
// It reports whether letting go there is a click on a card that was already selected.
func (c *Cursor) DragTo(spot Spot) (isClick bool) {
	held := c.carried
	c.carryTo(spot.Lane, spot.Row)
	if c.here() != held.origin {
		held.isClick = false
	}
	return held.isClick
}
