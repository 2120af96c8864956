package branches

import (
	"cmp"
	"context"

	"kangentic/hooks/internal/view"
	"kangentic/schema"
	"kangentic/worktrees"
)

// Checkout is a task's worktree.
type Checkout struct {
	Task   schema.TaskID `json:"task"`
	Path   string        `json:"path"`
	Branch schema.Branch `json:"branch"`
	Base   schema.Branch `json:"base"`
	Behind int           `json:"behind"`
}

// Artifacts returns the copies of a task's uncommitted and ignored files: one for each time that it reached Done in this clone, oldest first.
func (s *Service) Artifacts(ctx context.Context, name string) ([]worktrees.Artifacts, error) {
	id, err := s.Cards.FormerTask(ctx, name)
	if err != nil {
		return nil, err
	}
	return s.Worktrees.Artifacts(id)
}

// Checkouts lists the task worktrees of this clone.
func (s *Service) Checkouts() ([]Checkout, error) {
	ids, err := s.Worktrees.Tasks()
	checkouts := []Checkout{}
	for _, id := range ids {
		worktree, found, err := s.Worktrees.Lookup(id)
		checkout := Checkout{Task: id, Path: worktree.Path, Branch: worktree.Branch, Base: worktree.Base}
		if found {
			checkout.Behind, err = s.Worktrees.Behind(worktree)
			checkouts = append(checkouts, checkout)
		}
		if err != nil {
			s.Notices.Warn(err)
		}
	}
	return checkouts, err
}

// BranchDiff returns what a task's branch and worktree change since they left the base: see worktrees.Manager.Diff.
func (s *Service) BranchDiff(ctx context.Context, task view.Task) (patch string, untracked []string, err error) {
	if task.Branch == "" {
		return "", nil, nil
	}
	return s.Worktrees.Diff(ctx, task.Branch, cmp.Or(task.Base, s.Layout.Branch), task.Worktree)
}
