package gitboard

import (
	"cmp"
	"iter"
	"slices"

	"kangentic/schema"
)

// ByTime orders the events of several tasks by when they were made.
func ByTime(a, b schema.Event) int {
	return cmp.Or(a.When().Compare(b.When()), a.At.Compare(b.At), cmp.Compare(a.ID, b.ID))
}

// recentIndex is an Index that knows which tasks changed last.
type recentIndex interface {
	// Recent lists the tasks, deleted ones too, by their newest event as ByTime has it. The newest comes first.
	Recent() iter.Seq[schema.TaskID]
}

// WithNewestEvents returns some tasks that, between them, have the board's count newest events.
func WithNewestEvents(b *Board, count int) []schema.TaskID {
	index, knowsRecent := b.Index.(recentIndex)
	if !knowsRecent {
		return slices.Collect(b.IDs(""))
	}
	// Each of these has an event that is newer than all those of the other tasks.
	var ids []schema.TaskID
	for id := range index.Recent() {
		if len(ids) == count {
			break
		}
		ids = append(ids, id)
	}
	return ids
}
