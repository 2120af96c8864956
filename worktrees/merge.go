package worktrees

import (
	"context"

	"kangentic/schema"
	"kangentic/worktrees/internal/merge"
	"kangentic/worktrees/internal/plan"
	"kangentic/worktrees/internal/survey"
)

// Merged says what Merge did.
type Merged = merge.Merged

// MergeOptions says what a merge does besides its defaults.
type MergeOptions = merge.Options

// Merge brings the task's branch into its local base. It works out the result without touching a checkout, and then
// only fast-forwards the base, so a refusal changes nothing and no merge is ever left half done.
func (m *Manager) Merge(ctx context.Context, req Request, author schema.Person) (Merged, error) {
	return m.MergeWith(ctx, req, author, MergeOptions{})
}

// MergeWith is Merge with options.
func (m *Manager) MergeWith(
	ctx context.Context, req Request, author schema.Person, options MergeOptions,
) (Merged, error) {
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
	question := Question{Task: req.Task, Branch: work.Branch, Base: work.Base, Record: req.Work, Clone: req.Clone}
	findings, err := survey.Run(ctx, j.git, []Question{question})
	if err != nil {
		return Merged{}, err
	}
	merger := j.merger()
	merger.Finding = findings[0]
	merger.Rules = m.commitRules()
	merger.Options = options
	return merger.Merge(ctx, work, req.Title, author)
}
