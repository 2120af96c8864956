package layout

import (
	"cmp"
	"context"

	"kangentic/gitboard/repo"
	"kangentic/schema"
)

// boardBranch returns the first branch that exists of those that could hold
// the board. Nothing personal goes into it, so that all clones agree. A named branch
// that may merely not have been fetched is never replaced by another.
func boardBranch(r *repo.Repo, layout schema.Layout) (schema.Branch, error) {
	current, err := r.CurrentBranch()
	if err != nil {
		return "", err
	}
	absent, err := absentBranch(r, layout)
	if err != nil {
		return "", err
	}
	if absent != "" {
		if gone, err := hasEveryBranch(r, current); !gone || err != nil {
			return absent, err
		}
	}
	branch, err := firstExisting(r, current, layout.BoardBranch, layout.TeamBaseBranch)
	if branch != "" || err != nil {
		return branch, err
	}
	branch, err = defaultBranch(r, current)
	if branch != "" || err != nil {
		return branch, err
	}
	refs, err := r.Refs(context.Background(), "refs/heads")
	if err != nil {
		return "", err
	}
	if len(refs) == 1 {
		for ref := range refs {
			only, _ := ref.Branch()
			return only, nil
		}
	}
	return cmp.Or(layout.BoardBranch, current, "main"), nil
}

// firstExisting returns no branch if none of the candidates exists.
// The current branch counts even before its first commit.
func firstExisting(r *repo.Repo, current schema.Branch, candidates ...schema.Branch) (schema.Branch, error) {
	for _, branch := range candidates {
		if branch == "" {
			continue
		}
		if branch == current {
			return branch, nil
		}
		tips, err := branchTips(r, branch)
		if err != nil {
			return "", err
		}
		if len(tips) > 0 {
			return branch, nil
		}
	}
	return "", nil
}

// branchTips returns the commits of the local branch and of its upstream, where they exist.
func branchTips(r *repo.Repo, branch schema.Branch) ([]repo.Hash, error) {
	var tips []repo.Hash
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
