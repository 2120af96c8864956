package layout

import (
	"cmp"
	"context"

	"kangentic/gitboard/repo"
	"kangentic/schema"
)

// boardBranch returns the first branch that exists of those that could hold
// the board. Nothing personal goes into it, so that all clones agree.
func boardBranch(r *repo.Repo, layout schema.Layout) (schema.Branch, error) {
	current, err := r.CurrentBranch()
	if err != nil {
		return "", err
	}
	named := func(branch schema.Branch) func() (schema.Branch, error) {
		return func() (schema.Branch, error) { return branch, nil }
	}
	for _, candidate := range []func() (schema.Branch, error){
		named(layout.BoardBranch), named(layout.TeamBaseBranch), r.RemoteHead, named("main"), named("master"),
	} {
		branch, err := candidate()
		if err != nil {
			return "", err
		}
		if branch == "" {
			continue
		}
		if branch == current { // it counts even before its first commit
			return branch, nil
		}
		if tips, err := branchTips(r, branch); len(tips) > 0 || err != nil {
			return branch, err
		}
	}
	branches, err := r.Refs(context.Background(), "refs/heads")
	for ref := range branches {
		only, _ := ref.Branch()
		if len(branches) == 1 {
			return only, nil
		}
	}
	return cmp.Or(layout.BoardBranch, current, "main"), err
}

// branchTips returns the commits of the local branch and of its upstream, where they exist.
func branchTips(r *repo.Repo, branch schema.Branch) (tips []repo.Hash, err error) {
	upstream, _ := r.Upstream(branch)
	for _, ref := range []repo.Ref{repo.BranchRef(branch), upstream.Tracking} {
		tip, err := r.Resolve(ref)
		if err != nil {
			return nil, err
		}
		if tip != "" {
			tips = append(tips, tip)
		}
	}
	return tips, nil
}
