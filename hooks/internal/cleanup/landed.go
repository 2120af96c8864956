package cleanup

import (
	"context"

	"kangentic/hooks/internal/work"
	"kangentic/schema"
	"kangentic/worktrees"
)

// keptTips lists the refs that hold the branches which `land` has deleted.
func (s *Service) keptTips(ctx context.Context, answer *work.Answer) ([]worktrees.Remnant, error) {
	return s.Worktrees.Landing().Kept(ctx, answer.Card.ID, answer.Base.Name, answer.Commit)
}

// cleanScratches takes the worktrees in which landings are checked. They are no task's, and the next landing makes one.
func (s *Service) cleanScratches(ctx context.Context, outcome *Cleaned) error {
	err := s.Worktrees.Landing().IdleScratches(func(scratch worktrees.Remnant) error {
		if !outcome.DryRun {
			if err := scratch.Remove(ctx); err != nil {
				return err
			}
		}
		outcome.Removed = append(outcome.Removed, Item{Kind: Kind(scratch.Kind), Name: scratch.Name, Bytes: scratch.Bytes})
		outcome.Bytes += scratch.Bytes
		return nil
	})
	if err != nil {
		return schema.Errorf("cannot remove the scratch worktree: %w", err)
	}
	return nil
}
