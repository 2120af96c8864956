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
func (s *Service) Log(ctx context.Context, name string, limit int) (entries []view.LogEntry, err error) {
	err = s.Board.View(ctx, func(b *gitboard.Board) error {
		ids := b.IDs("")
		if name != "" {
			task, err := b.FindEvenDeleted(name)
			if err != nil {
				return err
			}
			ids = slices.Values([]schema.TaskID{task.ID})
		}
		var events []schema.Event
		newest := func() {
			gitboard.SortEvents(events)
			if limit > 0 && len(events) > limit {
				events = slices.Delete(events, 0, len(events)-limit)
			}
		}
		overrides := map[schema.EventID]view.Override{}
		for id := range ids {
			task := b.Task(id)
			for _, override := range task.Overrides {
				overrides[override.Winner] = view.OverrideOf(override)
			}
			events = append(events, task.Events...)
			if limit > 0 && len(events)/4 > limit {
				newest()
			}
		}
		newest()
		entries = view.EntriesOf(b, events)
		for i, entry := range entries {
			if override, ok := overrides[entry.ID]; ok {
				entries[i].Overrode = &override
			}
		}
		return nil
	})
	return entries, err
}
