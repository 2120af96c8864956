package gitboard

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"slices"

	"kangentic/schema"
)

// errNothingToUndo means that every command given in this clone has been taken back.
var errNothingToUndo = errors.New("nothing to undo in this clone")

// LastCommand picks the events of the latest command that author gave and has
// not undone, newest first. recent is this clone's events, newest first.
func (b *Board) LastCommand(author Author, recent iter.Seq[schema.Event]) ([]schema.Event, error) {
	undone := map[schema.EventID]bool{}
	var command []schema.Event
	for e := range recent {
		if len(command) > 0 && e.CommandID() != command[0].CommandID() {
			break
		}
		_, known := b.Card(e.Task)
		switch {
		case e.Undoes != "":
			undone[e.Undoes] = true
		case e.Clone != author.Clone, e.Actor != author.Actor, e.Agent != author.Agent, undone[e.CommandID()], !known:
		case isFact(e.Kind) || !e.Kind.Known():
		default:
			command = append(command, e)
		}
	}
	if len(command) == 0 {
		return nil, errNothingToUndo
	}
	return command, nil
}

// isFact is true of what has happened outside the board, which no event can take back.
func isFact(kind schema.EventKind) bool {
	return slices.Contains([]schema.EventKind{
		schema.Branched, schema.RunStarted, schema.RunFinished, schema.Blocked, schema.WorkflowStarted, schema.WorkflowPaused,
		schema.Approved, schema.Rejected, schema.Deferred, schema.Canceled, // the move that these lead to can be undone
	}, kind)
}

// Undo makes the events that take back a command, given newest first. It
// refuses to override what someone else has done since.
func (d *Draft) Undo(command []schema.Event) error {
	d.undoes = command[0].CommandID()
	created := map[schema.TaskID]bool{}
	for _, e := range command {
		created[e.Task] = created[e.Task] || e.Kind == schema.Created
	}
	for _, e := range command {
		// Deleting is enough, and a restore then brings the task back whole.
		if created[e.Task] && e.Kind != schema.Created {
			continue
		}
		task := d.Current(e.Task)
		at := slices.IndexFunc(task.Events, func(other schema.Event) bool { return other.ID == e.ID })
		if at < 0 {
			continue // its commit was reverted
		}
		if later := supersededBy(e, task.Events[at+1:]); later != nil {
			return fmt.Errorf("cannot undo: %s has since %s %s; change it with `kangentic edit`, `move` or `delete`",
				Byline(later), later.Kind, d.Describe(task.Card))
		}
		if err := d.invert(e, task, Fold(task.Events[:at])); err != nil {
			return err
		}
	}
	if len(d.events) == 0 {
		return errors.New("cannot undo: the last command has no effect on the board any more")
	}
	return nil
}

// Revoke takes back a command, given oldest first, whose effects outside the
// board failed. Unlike Undo, it also takes back the binding of a branch.
func (d *Draft) Revoke(command []schema.Event) error {
	last := command[len(command)-1]
	d.revoking = true
	d.undoes = last.CommandID()
	if last.Kind == schema.Branched {
		task := d.Current(last.Task)
		before := Fold(slices.DeleteFunc(slices.Clone(task.Events), func(e schema.Event) bool { return e.ID == last.ID }))
		if err := d.Bind(last.Task, before.Branch, before.Base); err != nil {
			return err
		}
	}
	command = slices.Clone(command)
	slices.Reverse(command)
	return d.Undo(command)
}

// supersededBy returns a later event, still in force, that undoing e would override.
func supersededBy(e schema.Event, later []schema.Event) *schema.Event {
	for i := range later {
		other := &later[i]
		if other.Clone == e.Clone && other.Actor == e.Actor {
			continue // undo has come back past it
		}
		if slices.ContainsFunc(later, func(u schema.Event) bool { return u.Undoes == other.CommandID() }) || other.Undoes != "" {
			continue
		}
		switch e.Kind {
		case schema.Created:
			return other
		case schema.Retitled, schema.Described, schema.Prioritized, schema.Assigned, schema.Pinned, schema.Proposed:
			if other.Kind == e.Kind && other.Setting == e.Setting {
				return other
			}
		case schema.Moved, schema.Reordered:
			if other.Kind == schema.Moved {
				return other
			}
		}
	}
	return nil
}

func (d *Draft) invert(e schema.Event, now, before *Task) error {
	id := e.Task
	if before == nil || e.Kind == schema.Created {
		return d.Delete(id)
	}
	switch e.Kind {
	case schema.Retitled:
		return d.Edit(id, Edit{Title: &before.Title})
	case schema.Described:
		return d.Edit(id, Edit{Description: &before.Description})
	case schema.Prioritized:
		return d.Edit(id, Edit{Priority: &before.Priority})
	case schema.Assigned:
		return d.Edit(id, Edit{Assignee: &before.Assignee})
	case schema.Proposed:
		return d.Edit(id, Edit{PullRequest: &before.PullRequest})
	case schema.Enrolled:
		return cmp.Or(d.Enroll(id, "", nil), d.Enroll(id, before.Workflow, before.Skips))
	case schema.Labeled:
		return d.emit(schema.Event{Kind: schema.Unlabeled, Task: id, Labels: e.Labels})
	case schema.Unlabeled:
		return d.emit(schema.Event{Kind: schema.Labeled, Task: id, Labels: e.Labels})
	case schema.Linked:
		return d.emit(schema.Event{Kind: schema.Unlinked, Task: id, After: e.After})
	case schema.Unlinked:
		return d.Edit(id, Edit{AddAfter: []schema.TaskID{e.After}})
	case schema.Attached, schema.Detached:
		if was := slices.IndexFunc(before.Attachments, func(a Attachment) bool { return a.Name == e.File }); was >= 0 {
			return d.Edit(id, Edit{Attach: before.Attachments[was : was+1]})
		}
		return d.emit(schema.Event{Kind: schema.Detached, Task: id, File: e.File})
	case schema.Moved, schema.Reordered:
		return d.moveTo(now.Card, d.Columns.Of(before.Column), before.Order)
	case schema.Pinned:
		return d.emit(schema.Event{Kind: schema.Pinned, Task: id, Setting: e.Setting, Value: before.Pins[e.Setting]})
	case schema.Commented:
		return d.emit(schema.Event{Kind: schema.Retracted, Task: id, Comment: e.ID})
	case schema.Deleted:
		return d.Restore(id)
	case schema.Restored:
		return d.Delete(id)
	}
	return nil
}
