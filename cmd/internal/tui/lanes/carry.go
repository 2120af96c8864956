package lanes

import (
	"slices"

	"kangentic/gitboard"
	"kangentic/hooks"
	"kangentic/schema"
)

// placement shows a card somewhere before the board has it there.
type placement struct {
	task   schema.TaskID
	column schema.ColumnID
	row    int
}

// showIn reports false if the card or the column has gone.
func (p placement) showIn(lanes []hooks.Stack) bool {
	fromIndex, row, found := locate(lanes, p.task)
	toIndex := slices.IndexFunc(lanes, func(s hooks.Stack) bool { return s.ID == p.column })
	if !found || toIndex < 0 {
		return false
	}
	// The ids are cloned, since the overview shares them.
	from := &lanes[fromIndex]
	from.IDs = slices.Delete(slices.Clone(from.IDs), row, row+1)
	from.Total--
	to := &lanes[toIndex]
	to.IDs = slices.Insert(slices.Clone(to.IDs), clamp(p.row, len(to.IDs)), p.task)
	to.Total++
	return true
}

// carried is a card that the keys or the mouse hold. The columns that it passes over start nothing.
type carried struct {
	placement
	origin  placement
	byMouse bool
	// isClick is true while the mouse holds a card that was already selected, and has not moved it.
	isClick bool
}

// Dropped is a card that shows in its new place until the board has caught up.
type Dropped struct {
	placement
	// Move is what the board must do.
	Move hooks.Move
	// endedBy is the serial number of the first overview that knows how the move ended. It is 0 until then.
	endedBy int
}

// Ended says from which overview on the board itself shows where the card is.
func (d *Dropped) Ended(serial int) { d.endedBy = serial }

func (d *Dropped) isOnBoardAt(serial int) bool { return d.endedBy > 0 && d.endedBy <= serial }

func (c *Cursor) here() placement {
	return placement{task: c.selected, column: c.lanes[c.lane].ID, row: c.rowIn(c.lane)}
}

// Carrying reports whether a card is held.
func (c *Cursor) Carrying() bool { return c.carried != nil }

// PickUp takes hold of the selected card.
func (c *Cursor) PickUp() { c.carried = &carried{placement: c.here(), origin: c.here()} }

func (c *Cursor) carryTo(lane, row int) {
	c.carried.column = c.lanes[lane].ID
	c.carried.row = row
	c.arrange()
}

// PutBack lets go of any carried card, and leaves it where it was.
func (c *Cursor) PutBack() {
	c.carried = nil
	c.arrange()
}

// Drop lets go of the carried card. If that has a mark, the other marked cards go with it.
// It returns nothing if the card is where it was.
func (c *Cursor) Drop() []*Dropped {
	to := c.here()
	if c.carried == nil || to == c.carried.origin {
		c.PutBack()
		return nil
	}
	under := c.lanes[c.lane].IDs[to.row+1:]
	lane := c.lane
	c.PutBack()
	if !c.IsMarked(to.task) {
		return []*Dropped{c.put(to.task, lane, firstOf(under))}
	}

	below := firstOf(slices.DeleteFunc(slices.Clone(under), c.IsMarked))
	var dropped []*Dropped
	for _, card := range c.Marked() {
		dropped = append(dropped, c.put(card.ID, lane, below))
	}
	return dropped
}

func firstOf(ids []schema.TaskID) schema.TaskID {
	if len(ids) == 0 {
		return ""
	}
	return ids[0]
}

// put shows a card above another one, or at the bottom of the lane if below is empty.
func (c *Cursor) put(task schema.TaskID, laneIndex int, below schema.TaskID) *Dropped {
	lane := c.lanes[laneIndex]
	others := slices.DeleteFunc(slices.Clone(lane.IDs), func(id schema.TaskID) bool { return id == task })
	dropped := &Dropped{
		placement: placement{task: task, column: lane.ID, row: len(others)},
		Move: hooks.Move{
			Task:    string(task),
			Column:  lane.Name,
			Backlog: lane.Role == schema.RoleBacklog,
			Side:    gitboard.Bottom,
		},
	}
	if below != "" {
		dropped.row = slices.Index(others, below)
		dropped.Move.Side = gitboard.Before
		dropped.Move.Other = string(below)
	}
	c.dropped = append(c.dropped, dropped)
	c.arrange()
	return dropped
}

// MoveSideways drops each card at the bottom of the lane that is so many to its right, if there is one.
func (c *Cursor) MoveSideways(cards []*hooks.Card, lanes int) []*Dropped {
	var dropped []*Dropped
	for _, card := range cards {
		from, _, found := locate(c.lanes, card.ID)
		if to := from + lanes; found && to >= 0 && to < len(c.lanes) {
			dropped = append(dropped, c.put(card.ID, to, ""))
		}
	}
	return dropped
}

// MoveWithinLane drops the cursor's card so many rows further down, as far as its lane goes.
func (c *Cursor) MoveWithinLane(rows int) []*Dropped {
	if c.Card() == nil {
		return nil
	}
	from := c.rowIn(c.lane)
	others := slices.Delete(slices.Clone(c.lanes[c.lane].IDs), from, from+1)
	to := clamp(from+rows, len(others))
	if to == from {
		return nil
	}
	return []*Dropped{c.put(c.selected, c.lane, firstOf(others[to:]))}
}
