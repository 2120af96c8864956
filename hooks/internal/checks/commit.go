package checks

import (
	"context"

	"kangentic/gitboard"
	"kangentic/gitboard/repo"
	"kangentic/hooks/internal/view"
)

// runOnCommit is for a task that has no worktree here. It borrows the one in which landings are checked.
func (s *Service) runOnCommit(
	ctx context.Context, card gitboard.Card, commit repo.Hash, progress Progress,
) (results view.CheckResults, err error) {
	err = s.Scratch.Visit(ctx, s.Branches.Request(card), commit, func(dir string) (err error) {
		results, err = s.run(ctx, card, dir, progress)
		return err
	})
	return results, err
}
