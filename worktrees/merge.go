package worktrees

import (
	"context"

	"kangentic/schema"
	"kangentic/worktrees/internal/merge"
	"kangentic/worktrees/internal/plan"
)

// Merged says what Merge did.
type Merged = merge.Merged

// Merge brings the task's branch into its local base. It works out the result without touching a checkout, and then
// only fast-forwards the base, so a refusal changes nothing and no merge is ever left half done.
func (m *Manager) Merge(ctx context.Context, req Request, author schema.Person) (Merged, error) {
	if err := plan.CheckNames(req); err != nil {
		return Merged{}, err
	}
	ctx, j, err := m.begin(ctx, req.Task)
	if err != nil {
		return Merged{}, err
	}
	defer j.git.Close()
	work, err := j.planner().ForMerge(ctx, req)
	if err != nil {
		return Merged{}, err
	}
	return j.merger().Merge(ctx, work, req.Title, author)
}
