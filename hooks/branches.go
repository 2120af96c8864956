package hooks

import (
	"context"

	"kangentic/hooks/internal/branches"
	"kangentic/worktrees"
)

// Checkout is a task's worktree.
type Checkout = branches.Checkout

// Merged is what became of a task's branch.
type Merged = branches.Merged

// Artifacts returns the copies of a task's uncommitted and ignored files:
// one for each time that it reached Done in this clone, oldest first.
func (p *Project) Artifacts(ctx context.Context, name string) ([]worktrees.Artifacts, error) {
	return p.rooms.Branches.Artifacts(ctx, name)
}

// Checkouts lists the task worktrees of this clone.
func (p *Project) Checkouts() ([]Checkout, error) {
	return p.rooms.Branches.Checkouts()
}

// BranchDiff returns what a task's branch and worktree change since they left the base: see worktrees.Manager.Diff.
func (p *Project) BranchDiff(ctx context.Context, task Task) (patch string, untracked []string, err error) {
	return p.rooms.Branches.BranchDiff(ctx, task)
}

// Merge brings a task's branch into its base in this clone. It moves no card and pushes nothing.
func (p *Project) Merge(ctx context.Context, name string) (Merged, error) {
	return p.rooms.Branches.Merge(ctx, name, MergeOptions{})
}
