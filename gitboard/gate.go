package gitboard

import (
	"fmt"
	"slices"

	"kangentic/schema"
)

// FullError refuses a card for a column that is at its wipLimit.
type FullError struct{ Column *Column }

func (e FullError) Error() string {
	return fmt.Sprintf("%s is full: its wipLimit is %d; move a card out of it first, or raise the limit",
		e.Column.Name, e.Column.WIPLimit)
}

// enter counts a card into a column.
func (d *Draft) enter(column *Column) error {
	if column.WIPLimit > 0 && !d.revoking && d.CountIn(column)+d.entered[column] >= column.WIPLimit {
		return FullError{Column: column}
	}
	d.entered[column]++
	return nil
}

// CheckGates refuses a command, by anyone but a person, that takes a card out of a gate or past one.
// An agent may also not move a card that a run has yet to decide, nor another's in a running workflow.
func (d *Draft) CheckGates(own schema.TaskID) error {
	for i := range d.events {
		e := &d.events[i]
		placesCard := e.Kind == schema.Created || e.Kind == schema.Moved || e.Kind == schema.Deferred
		if !placesCard || e.Undoes != "" || slices.Contains(d.followers, e.Task) {
			continue
		}
		if err := d.checkPlacement(e, own); err != nil {
			return err
		}
	}
	return nil
}

func (d *Draft) checkPlacement(e *schema.Event, own schema.TaskID) error {
	to := d.columnIndex(destination(e))
	card, known := d.Card(e.Task)
	if !known {
		return d.Columns.checkNoGate(-1, to) // a new task enters from before the first column
	}
	if card.Canceled {
		return schema.Forbidden.Errorf("", "%s was cancelled, and only a person can bring it back", d.Describe(card))
	}
	alreadyDecided := card.IsHeading() && card.Heading.same(destination(e))
	cancels := d.Current(e.Task).Canceled && e.Role == schema.RoleDone
	if alreadyDecided || cancels {
		return nil
	}
	if err := d.Columns.checkNoGate(d.columnIndex(card.Column), to); err != nil {
		return err
	}
	if e.Actor == schema.ActorAgent {
		return d.checkAgentMove(card, own)
	}
	return nil
}

// columnIndex is -1 for the backlog.
func (d *Draft) columnIndex(ref ColumnRef) int {
	return slices.IndexFunc(d.Columns, d.Columns.Of(ref).Is)
}

// checkNoGate refuses a move, between two indexes, that leaves a gate or goes forward past one.
func (cs Columns) checkNoGate(from, to int) error {
	for at, column := range cs {
		if column.Kind != schema.KindGate {
			continue
		}
		passes := from < at && at < to
		if at == from || passes {
			return schema.Forbidden.Errorf("",
				"%s is a gate, and only a person can pass it, with %s; leave the card at or before it",
				column.Name, schema.OpApprove.Action())
		}
	}
	return nil
}

// CheckFree refuses a card that only a person or its verdict may take from where it is.
func (b *Board) CheckFree(card Card) error {
	if column := b.Columns.Of(card.Column); column.Kind == schema.KindGate {
		return schema.Forbidden.Errorf("", "%s waits at the gate %s, so only a person can do that; "+
			"say in a comment what you would", b.Describe(card), column.Name)
	}
	if card.Run.State == Running || card.Run.State == Blocked {
		return schema.Forbidden.Errorf("", "%s is %s, so only a person can do that; say in a comment what you would",
			b.Describe(card), card.Run.State)
	}
	return nil
}

func (d *Draft) checkAgentMove(card Card, own schema.TaskID) error {
	workflow, _ := d.Card(card.Workflow)
	switch {
	case card.Run.State == Running && card.ID == own:
		return schema.Forbidden.Errorf("", "your card moves by your verdict; end your reply with a line `VERDICT: %s` or `VERDICT: %s`",
			schema.Success, schema.Failure)
	case card.Run.State == Running || card.Run.State == Blocked:
		return schema.Forbidden.Errorf("", "%s is %s, so only its verdict or a person can move it", d.Describe(card), card.Run.State)
	case workflow.Run.State == Running && !workflow.Deleted && card.ID != own:
		return schema.Forbidden.Errorf("", "%s is in the running workflow %q, which moves it; comment on it instead",
			d.Describe(card), workflow.Title)
	}
	return nil
}
