package engine

import (
	"context"
	"errors"

	"kangentic/adapters/session"
	"kangentic/gitboard"
	"kangentic/hooks/internal/automation"
	"kangentic/hooks/internal/release"
	"kangentic/hooks/internal/tasklock"
	"kangentic/schema"
)

// WindDown stops the agent and removes the worktree of a task that has left the board.
// Its work stays in git, unless force asks for the branch and the rescue to go too.
func (s *Service) WindDown(ctx context.Context, id schema.TaskID, force bool) error {
	return s.TaskLocks.With(id, func(task *tasklock.Held) error {
		if s.insideOwnSession(id) {
			return s.handOver(task, automation.Handover{})
		}
		return s.windDown(ctx, id, force)
	})
}

func (s *Service) windDown(ctx context.Context, id schema.TaskID, force bool) error {
	options := session.StopOptions{Reason: "its card was deleted or taken back"}
	if err := s.Release.StopSession(ctx, id, options); err != nil {
		return err
	}
	return s.Release.Worktree(ctx, id, release.Options{DeleteBranch: s.Config.Git.AutoCleanup, Force: force})
}

// WindDownUndone is for events that were undone or discarded. It winds down those of their tasks that are no longer
// on the board, or are back in To Do or Done.
func (s *Service) WindDownUndone(ctx context.Context, events []schema.Event) error {
	left := map[schema.TaskID]bool{}
	err := s.Board.View(ctx, func(b *gitboard.Board) error {
		for _, e := range events {
			card, known := b.Card(e.Task)
			gone := !known || card.Deleted
			if gone || (e.Kind == schema.Moved && b.Columns.Of(card.Column).Role != "") {
				left[e.Task] = true
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	var failures []error
	for id := range left {
		if s.Cards.InUse(id) {
			failures = append(failures, s.WindDown(ctx, id, false))
		}
	}
	return errors.Join(failures...)
}
