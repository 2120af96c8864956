package plan

import (
	"context"
	"errors"
	"fmt"

	"kangentic/schema"
	"kangentic/worktrees/internal/branches"
	"kangentic/worktrees/internal/workdir"
)

// ForMerge finds the newest commit of the task's branch, here or as it was pushed.
func (p Planner) ForMerge(ctx context.Context, req Request) (Plan, error) {
	for _, branch := range p.workCandidates(req) {
		local, err := branches.Tip(p.Git, branch)
		if err != nil {
			return Plan{}, err
		}
		if local != "" {
			return p.FromLocal(ctx, req, branch, local)
		}
	}
	if req.Branch == "" {
		return Plan{}, errors.New("the task has no branch, so there is nothing to merge; " +
			"it gets one when its agent starts in a worktree")
	}
	pushed, err := p.Fetcher.Fetch(ctx, branches.PushedAs(p.Git, req.Branch))
	if err != nil {
		return Plan{}, err
	}
	if pushed == "" {
		return Plan{}, p.errNoWork(req)
	}
	base, err := p.KnownBase(req)
	if err != nil {
		return Plan{}, err
	}
	return Plan{Branch: req.Branch, Base: base, Tip: pushed}, nil
}

// workCandidates lists the names that the task's branch may have in this clone, best first.
func (p Planner) workCandidates(req Request) []schema.Branch {
	if NamesTeammatesBranch(req) {
		return []schema.Branch{req.Branch}
	}
	candidates := []schema.Branch{req.Branch, p.Record.Branch}
	if p.Record.Live() && p.Record.Borrowed == "" {
		renamed, _ := workdir.CurrentBranch(p.Record.FolderPath()) // a broken worktree only means one candidate fewer
		candidates = append(candidates, renamed)
	}
	return candidates
}

func (p Planner) errNoWork(req Request) error {
	if p.Fetcher.Failed() {
		return fmt.Errorf("branch %q is not in this clone and could not be fetched; try again when the remote answers",
			req.Branch)
	}
	if req.StartedBy != "" {
		return fmt.Errorf("%s started this task on branch %q, which is not on the remote; "+
			"unless it has been merged, ask them to push it", schema.OneLine(req.StartedBy), req.Branch)
	}
	return fmt.Errorf("branch %q is neither here nor on the remote; "+
		"unless it has been merged, look for its commits in `git reflog`", req.Branch)
}
