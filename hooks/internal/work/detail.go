package work

import (
	"context"

	"kangentic/hooks/internal/view"
	"kangentic/schema"
)

// AddDetails fills in the part of a task's work that takes a run of git for that one task.
func (s *Service) AddDetails(ctx context.Context, id schema.TaskID, work *view.Work) error {
	uncommitted, err := s.Worktrees.Uncommitted(ctx, id)
	if err == nil {
		work.Uncommitted = &uncommitted
	}
	return err
}
