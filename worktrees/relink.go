package worktrees

import (
	"context"
	"errors"
	"path/filepath"

	"kangentic/gitboard/repo"
	"kangentic/schema"
	"kangentic/worktrees/internal/paths"
	"kangentic/worktrees/internal/relink"
)

// Relink mends git's links to the tasks' worktrees, which moving or copying the repository breaks. It is cheap when
// there is nothing to mend, and needs no task's lock.
func (m *Manager) Relink(ctx context.Context) error { return relink.All(ctx, m.repo, m.notify) }

// OpenRepo is repo.Open that also works in a task's worktree whose repository has moved, if that is still near.
func OpenRepo(ctx context.Context, dir string) (*repo.Repo, error) {
	r, openErr := repo.Open(dir)
	if openErr == nil || errors.Is(openErr, repo.ErrNotARepository) {
		return r, openErr
	}
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return nil, openErr
	}
	checkout := relink.LostCheckout(paths.Canonical(absolute))
	if checkout == "" {
		return nil, openErr
	}
	main, err := repo.Open(checkout)
	if err != nil {
		return nil, openErr
	}
	defer main.Close()
	if err := relink.All(ctx, main, func(schema.Notice) {}); err != nil {
		return nil, err
	}
	return repo.Open(dir)
}
