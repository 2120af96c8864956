package checks

import (
	"context"
	"errors"

	"kangentic/gitboard"
	"kangentic/gitboard/repo"
	"kangentic/hooks/internal/view"
)

func (s *Service) runOnCommit(
	ctx context.Context, card gitboard.Card, commit repo.Hash, progress Progress,
) (view.CheckResults, error) {
	return nil, errors.New("the task has no worktree in this clone")
}
