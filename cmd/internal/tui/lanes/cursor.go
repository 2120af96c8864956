// Package lanes holds the columns as the live board shows them, and the cursor that selects and carries their cards.
// A lane differs from its column while a card is carried, or has been dropped and its move has not ended.
package lanes

import (
	"maps"
	"slices"

	"kangentic/hooks"
	"kangentic/schema"
)

// Cursor is where the person is on the board.
type Cursor struct {
	overview *hooks.Overview
	lanes    []hooks.Stack
	// needPerson holds each lane's cards that need a person.
	needPerson [][]schema.TaskID

	lane int
	// rows holds the row that the cursor has, or last had, in each column.
	rows map[schema.ColumnID]int
	// selected is followed wherever it goes. It is empty in an empty column.
	selected schema.TaskID
	// sought is a card to select as soon as an overview has it.
	sought schema.TaskID
	// marked holds the cards that the person has picked to act on together, as they were last read.
	marked map[schema.TaskID]*hooks.Card

	carried *carried
	dropped []*Dropped
}

// NewCursor returns a cursor. Call its Refresh before any other use, and whenever the overview changes.
func NewCursor(overview *hooks.Overview) *Cursor {
	return &Cursor{overview: overview, rows: map[schema.ColumnID]int{}, marked: map[schema.TaskID]*hooks.Card{}}
}

// Refresh takes in the overview, which has the given serial number.
// It reports whether the carried card, or its place, has left the board.
func (c *Cursor) Refresh(serial int) (lostCard bool) {
	c.dropped = slices.DeleteFunc(c.dropped, func(d *Dropped) bool { return d.isOnBoardAt(serial) })
	wasCarrying := c.Carrying()
	c.arrange()
	c.refreshMarks()
	return wasCarrying && !c.Carrying()
}

// arrange rebuilds the lanes, and finds the cursor in them.
func (c *Cursor) arrange() {
	c.lanes = slices.Clone(c.overview.Columns)
	for _, dropped := range c.dropped {
		dropped.showIn(c.lanes)
	}
	if c.carried != nil {
		shown := c.carried.showIn(c.lanes)
		if !shown {
			c.carried = nil
		}
	}

	c.needPerson = make([][]schema.TaskID, len(c.lanes))
	for i := range c.lanes {
		for _, id := range c.lanes[i].IDs {
			if card := c.overview.Cards[id]; card != nil && card.NeedsPerson() {
				c.needPerson[i] = append(c.needPerson[i], id)
			}
		}
	}

	if _, _, found := locate(c.lanes, c.sought); found {
		c.selected = c.sought
		c.sought = ""
	}
	lane, row, found := locate(c.lanes, c.selected)
	if !found {
		lane = min(c.lane, len(c.lanes)-1)
		row = c.rowIn(lane)
	}
	c.goTo(lane, row)
}

func locate(lanes []hooks.Stack, id schema.TaskID) (lane, row int, found bool) {
	for lane := range lanes {
		if row := slices.Index(lanes[lane].IDs, id); row >= 0 {
			return lane, row, true
		}
	}
	return 0, 0, false
}

// clamp brings n within 0 and last.
func clamp(n, last int) int { return max(min(n, last), 0) }

func (c *Cursor) goTo(lane, row int) {
	c.lane = clamp(lane, len(c.lanes)-1)
	stack := &c.lanes[c.lane]
	if len(stack.IDs) == 0 {
		c.selected = ""
		return
	}
	row = clamp(row, len(stack.IDs)-1)
	c.rows[stack.ID] = row
	c.selected = stack.IDs[row]
}

func (c *Cursor) rowIn(lane int) int { return c.lanes[lane].Row(c.rows) }

func (c *Cursor) hasCards() bool {
	return slices.ContainsFunc(c.lanes, func(lane hooks.Stack) bool { return len(lane.IDs) > 0 })
}

// isVacant reports whether a lane needs no room for cards. A card that the mouse holds changes the answer for no lane,
// or the lanes would shift under the mouse.
func (c *Cursor) isVacant(index int) bool {
	lane := &c.lanes[index]
	switch {
	case c.carried != nil && c.carried.origin.column == lane.ID:
		return false
	case c.Dragging() && c.carried.column == lane.ID:
		return len(lane.IDs) == 1
	}
	return len(lane.IDs) == 0
}

// Lanes returns the lanes from left to right. They are only for reading.
func (c *Cursor) Lanes() []hooks.Stack { return c.lanes }

// Lane returns the index of the cursor's lane.
func (c *Cursor) Lane() int { return c.lane }

// Rows returns a copy of the cursor's row in each column.
func (c *Cursor) Rows() map[schema.ColumnID]int { return maps.Clone(c.rows) }

// Selected is empty in an empty column.
func (c *Cursor) Selected() schema.TaskID { return c.selected }

// Card is nil in an empty column, and for the moment that it takes to read one after a long jump.
func (c *Cursor) Card() *hooks.Card { return c.overview.Cards[c.selected] }

// NeedPerson returns the cards that need a person, lane by lane.
func (c *Cursor) NeedPerson() []schema.TaskID { return slices.Concat(c.needPerson...) }

// Step moves the cursor, with the card if one is carried.
func (c *Cursor) Step(lanes, rows int) {
	lane := clamp(c.lane+lanes, len(c.lanes)-1)
	if c.carried != nil {
		c.carryTo(lane, c.rowIn(c.lane)+rows)
		return
	}
	c.goTo(lane, c.rowIn(lane)+rows)
}

// StepToFirst moves the cursor to the first lane that is wanted, or else to the first of all.
func (c *Cursor) StepToFirst(wanted func(hooks.Stack) bool) {
	lane := max(slices.IndexFunc(c.lanes, wanted), 0)
	c.Step(lane-c.lane, 0)
}

// Seek selects a card now if it is in a lane, and otherwise when an overview brings it.
func (c *Cursor) Seek(id schema.TaskID) {
	c.sought = id
	c.arrange()
}

// StopSeeking gives up on the card that Seek was given.
func (c *Cursor) StopSeeking() { c.sought = "" }
