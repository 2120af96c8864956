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

// Drop lets go of the carried card. It returns nil if the card is where it was.
func (c *Cursor) Drop() *Dropped {
	to := c.here()
	if c.carried == nil || to == c.carried.origin {
		c.PutBack()
		return nil
	}
	lane := c.lanes[c.lane]
	move := hooks.Move{
		Task:    string(to.task),
		Column:  lane.Name,
		Backlog: lane.Role == schema.RoleBacklog,
		Side:    gitboard.Bottom,
	}
	if below := to.row + 1; below < len(lane.IDs) {
		move.Side = gitboard.Before
		move.Other = string(lane.IDs[below])
	}
	dropped := &Dropped{placement: to, Move: move}
	c.carried = nil
	c.dropped = append(c.dropped, dropped)
	return dropped
}

// MoveBy picks up the selected card and drops it at once: at the bottom of another lane, or rows away in its own.
// It returns nil if there is no such card or place.
func (c *Cursor) MoveBy(lanes, rows int) *Dropped {
	lane := c.lane + lanes
	if c.Card() == nil || lane < 0 || lane >= len(c.lanes) {
		return nil
	}
	row := c.rowIn(c.lane) + rows
	if lanes != 0 {
		row = len(c.lanes[lane].IDs)
	}
	c.PickUp()
	c.carryTo(lane, row)
	return c.Drop()
}
