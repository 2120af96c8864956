package query

import (
	"context"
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
			entries = boardHistory(b, limit)
			return nil
		}
		task, err := b.FindEvenDeleted(name)
		if err != nil {
			return err
		}
		entries = entriesOf(b, last(task.Events, limit), task.Overrides)
		return nil
	})
	return entries, err
}

func boardHistory(b *gitboard.Board, limit int) []view.LogEntry {
	ids := b.IDs("")
	if limit > 0 {
		ids = slices.Values(gitboard.WithNewestEvents(b, limit))
	}
	var events []schema.Event
	var overrides []gitboard.Override
	for id := range ids {
		task := b.Task(id)
		overrides = append(overrides, task.Overrides...)
		events = append(events, task.Events...)
	}
	slices.SortFunc(events, gitboard.ByTime)
	return entriesOf(b, last(events, limit), overrides)
}

func entriesOf(b *gitboard.Board, events []schema.Event, overrides []gitboard.Override) []view.LogEntry {
	byWinner := map[schema.EventID]view.Override{}
	for _, override := range overrides {
		byWinner[override.Winner] = view.OverrideOf(override)
	}
	entries := view.EntriesOf(b, events)
	for i := range entries {
		if override, ok := byWinner[entries[i].ID]; ok {
			entries[i].Overrode = &override
		}
	}
	return entries
}

// last returns that many of the events, or all of them if limit is not above zero.
func last(events []schema.Event, limit int) []schema.Event {
	if limit <= 0 || len(events) <= limit {
		return events
	}
	return events[len(events)-limit:]
}
