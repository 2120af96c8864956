package task

import (
	"context"
	"errors"

	"kangentic/gitboard"
	"kangentic/hooks/internal/engine"
	"kangentic/schema"
)

// followUndonePick does for the other attempts that a pick had moved what Undo does for the last of them.
func (s *Service) followUndonePick(ctx context.Context, command []schema.Event) error {
	var changes []engine.Change
	err := s.Board.View(ctx, func(b *gitboard.Board) error {
		changes = nil
		for _, e := range command {
			card, _ := b.Card(e.Task)
			if e.Kind != schema.Moved || e.Task == command[0].Task || card.Attempts.Original == "" {
				continue
			}
			from := b.Columns.Of(gitboard.ColumnRef{ID: e.Column, Name: e.To, Role: e.Role})
			changes = append(changes, engine.Change{
				Task: e.Task, Kind: engine.Quiet, Draft: engine.NoEvents, RecordedFrom: &from.Column,
			})
		}
		return nil
	})
	failures := []error{err}
	for _, change := range changes {
		failures = append(failures, s.goBack(ctx, change))
	}
	return errors.Join(failures...)
}

// mentionAttempts names the attempts that go on although their task will not be done. Their agents may be at work.
func (s *Service) mentionAttempts(ctx context.Context, id schema.TaskID) {
	err := s.Board.View(ctx, func(b *gitboard.Board) error {
		original, _ := b.Card(id)
		for _, attempt := range gitboard.AttemptsAt(b, &original) {
			if b.Columns.Of(attempt.Column).Role != schema.RoleDone {
				cancel := schema.OpCancel.On(schema.TaskID(b.ShortID(attempt.ID)))
				s.Notices.Infof("Its attempt %s goes on; %s ends it.", b.Describe(attempt), cancel)
			}
		}
		return nil
	})
	s.Notices.Warn(err)
}
