package query

import (
	"context"
	"iter"
	"slices"

	"kangentic/gitboard"
	"kangentic/hooks/internal/view"
	"kangentic/schema"
)

// Log returns the history of a task, or with no name of the board, oldest
// first. A limit above zero keeps that many of the newest events.
func (s *Service) Log(ctx context.Context, name string, limit int) ([]view.LogEntry, error) {
	var entries []view.LogEntry
	err := s.Board.View(ctx, func(b *gitboard.Board) error {
		if name == "" {
			entries = historyOf(b, b.IDs(""), limit)
			return nil
		}
		task, err := b.FindEvenDeleted(name)
		if err != nil {
			return err
		}
		entries = historyOf(b, slices.Values([]schema.TaskID{task.ID}), limit)
		return nil
	})
	return entries, err
}

func historyOf(b *gitboard.Board, ids iter.Seq[schema.TaskID], limit int) []view.LogEntry {
	// Old events are dropped whenever there are this many times too many, which bounds memory with few sorts.
	const slack = 4
	var events []schema.Event
	overrides := map[schema.EventID]view.Override{}
	for id := range ids {
		task := b.Task(id)
		for _, override := range task.Overrides {
			overrides[override.Winner] = view.OverrideOf(override)
		}
		events = append(events, task.Events...)
		if limit > 0 && len(events)/slack > limit {
			events = newest(events, limit)
		}
	}
	entries := view.EntriesOf(b, newest(events, limit))
	for i := range entries {
		if override, ok := overrides[entries[i].ID]; ok {
			entries[i].Overrode = &override
		}
	}
	return entries
}

// newest sorts events in place, and with a limit above zero keeps that many of the last.
func newest(events []schema.Event, limit int) []schema.Event {
	gitboard.SortEvents(events)
	if limit <= 0 || len(events) <= limit {
		return events
	}
	return slices.Delete(events, 0, len(events)-limit)
}
