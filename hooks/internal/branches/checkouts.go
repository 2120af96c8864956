package branches

import (
	"context"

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

// Checkouts lists the task worktrees of this clone. One that cannot be read is only a warning.
func (s *Service) Checkouts() ([]Checkout, error) {
	checkouts := []Checkout{}
	ids, err := s.Worktrees.Tasks()
	if err != nil {
		return checkouts, err
	}
	for _, id := range ids {
		worktree, found, err := s.Worktrees.Lookup(id)
		if !found {
			s.Notices.Warn(err)
			continue
		}
		// The task may have another branch or base than when its worktree was made.
		task, err := s.Cards.Task(context.Background(), id)
		s.Notices.Warn(err)
		if worktree.Branch != "" && task.Branch != "" {
			worktree.Branch = task.Branch
			worktree.Base = task.Base
		}
		checkouts = append(checkouts, Checkout{
			Task:   id,
			Path:   worktree.Path,
			Branch: worktree.Branch,
			Base:   worktree.Base,
			Behind: task.Work.Behind,
		})
	}
	return checkouts, nil
}

// Artifacts returns the copies of a task's uncommitted and ignored files:
// one for each time that it reached Done in this clone, oldest first.
func (s *Service) Artifacts(ctx context.Context, name string) ([]worktrees.Artifacts, error) {
	id, err := s.Cards.FormerTask(ctx, name)
	if err != nil {
		return nil, err
	}
	return s.Worktrees.Artifacts(id)
}
