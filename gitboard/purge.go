package gitboard

import (
	"slices"

	"kangentic/schema"
)

// Purged reports whether the task's text was erased for good. Such a task is deleted, and takes no further event.
func (t *Task) Purged() bool { return t.Deleted && showPurge(t.Events) }

func showPurge(events []schema.Event) bool {
	for i := range events {
		if events[i].ShowsPurge() {
			return true
		}
	}
	return false
}

// redactIfPurged makes a purge win over whatever a teammate did to the task before they knew, a restore included.
func redactIfPurged(events []schema.Event) []schema.Event {
	if !showPurge(events) {
		return events
	}
	var redacted []schema.Event
	for i := range events {
		redacted = append(redacted, events[i].Redacted()...)
	}
	return redacted
}

// Purge records a task's purge, unless that is done. The task need not be on the board: git may have dropped it.
func (d *Draft) Purge(id schema.TaskID) error {
	task := d.Current(id)
	if task != nil && slices.ContainsFunc(task.Events, func(e schema.Event) bool { return e.IsPurge() }) {
		return nil
	}
	return d.emit(schema.PurgeOf(id))
}

func errPurged(id schema.TaskID) error {
	return schema.Unknown.Lookupf("task", string(id), "task %s was purged, which cannot be taken back; add a new task", id)
}
