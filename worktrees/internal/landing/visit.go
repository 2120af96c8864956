package landing

import (
	"context"
	"fmt"

	"kangentic/gitboard/repo"
)

// Visit calls visit with a scratch worktree that holds a commit as it is, prepared as for a landing.
func (l *Lander) Visit(ctx context.Context, commit repo.Hash, visit func(dir string) error) error {
	read, err := l.Git.Commit(commit)
	if err != nil {
		return err
	}
	if l.scratch, err = l.Pool.Take(ctx, commit); err != nil {
		return err
	}
	defer l.releaseScratch()
	ctx, err = l.scratch.Tether(ctx)
	if err != nil {
		return err
	}
	if err := l.fill(ctx, commit, read.Tree); err != nil {
		return fmt.Errorf("prepare the scratch worktree %s: %w", l.scratch.Files().Path, err)
	}
	return visit(l.scratch.Files().Path)
}
