package purge

import (
	"cmp"
	"context"

	"kangentic/gitboard"
	"kangentic/schema"
)

// mentionCopies names the tasks that share a purged task's text: an attempt begins as a copy of its original.
// events are the purged task's, from before the purge.
func (s *Service) mentionCopies(ctx context.Context, events []schema.Event) {
	purged := gitboard.Fold(events)
	if purged == nil || purged.Attempts.IsZero() {
		return
	}
	err := s.Board.View(ctx, func(b *gitboard.Board) error {
		originalID := cmp.Or(purged.Attempts.Original, purged.ID)
		related := append([]schema.TaskID{originalID}, purged.Attempts.Made...)
		if original := b.Task(originalID); original != nil {
			related = append(related, original.Attempts.Made...)
		}
		for _, id := range related {
			if task := b.Task(id); task != nil && !task.Purged() {
				s.Notices.Warnf("task %s may hold the same text, since an attempt copies its task; %s erases that too",
					id, schema.OpPurge.On(id))
			}
		}
		return nil
	})
	s.Notices.Warn(err)
}
