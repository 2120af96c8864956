package plan

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"kangentic/gitboard/repo"
	"kangentic/schema"
	"kangentic/worktrees/internal/branches"
	"kangentic/worktrees/internal/report"
)

// ErrNoBase means that there is no commit for a new branch to start from.
var ErrNoBase = errors.New("no base branch")

// fromBase plans a new branch, on the first base that exists here or on the remote.
func (p Planner) fromBase(ctx context.Context, req Request, branch schema.Branch) (Plan, error) {
	var tried []string
	for _, base := range req.baseCandidates() {
		tip, err := p.fetchBase(ctx, base)
		if err != nil {
			return Plan{}, err
		}
		if tip != "" {
			return Plan{Branch: branch, Base: base, Tip: tip}, nil
		}
		tried = append(tried, fmt.Sprintf("%q", base))
	}
	if req.Base != "" {
		return Plan{}, fmt.Errorf("%w: %q is neither here nor on the remote; "+
			"create or push it, or give the task another base", ErrNoBase, req.Base)
	}
	return Plan{}, fmt.Errorf("%w: found none of %s; set git.defaultBaseBranch", ErrNoBase, report.Some(tried))
}

// fetchBase returns the commit that a new branch starts from, or "" if there is no such base.
func (p Planner) fetchBase(ctx context.Context, base schema.Branch) (repo.Hash, error) {
	upstream := branches.Upstream(p.Git, base)
	fetched, err := p.Fetcher.Fetch(ctx, upstream)
	if err != nil {
		return "", err
	}
	local, err := p.Git.Resolve(repo.BranchRef(base))
	if err != nil {
		return "", err
	}
	tips := branches.Tips{Local: local, Fetched: fetched}
	tip, diverged, err := tips.Newer(p.Git)
	if err != nil {
		return "", err
	}
	if diverged && tip == local {
		p.Notify.Infof("%s and %s have diverged; starting from your %[1]s, without the commits that a pull would bring",
			base, upstream)
	}
	return tip, nil
}

// KnownBase names the base of a branch that exists already, without the network. It is empty if there is none.
func (p Planner) KnownBase(req Request) (schema.Branch, error) {
	if base := cmp.Or(req.Base, p.Record.Base); base != "" {
		return base, nil
	}
	for _, base := range req.baseCandidates() {
		tips, err := branches.TipsOf(p.Git, base)
		if err != nil {
			return "", err
		}
		if tips.Any() != "" {
			return base, nil
		}
	}
	return "", nil
}
