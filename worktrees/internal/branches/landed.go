package branches

import (
	"cmp"
	"context"

	"kangentic/gitboard/repo"
	"kangentic/schema"
)

// Landed reports whether a new worktree on base would hold a branch's work, merged or squashed.
func Landed(ctx context.Context, git *repo.Repo, branch, base schema.Branch) (bool, error) {
	if !branch.Valid() || branch == base {
		return true, nil
	}
	baseTip, err := BaseTip(git, base)
	if err != nil || baseTip == "" {
		return false, err
	}
	for _, ref := range []repo.Ref{repo.BranchRef(branch), PushedAs(git, branch).Fetched} {
		tip, err := git.Resolve(ref)
		if err != nil {
			return false, err
		}
		if tip == "" {
			continue
		}
		d, err := git.Compare(tip, baseTip)
		if err != nil {
			return false, err
		}
		if d.Ahead > 0 && !BaseHolds(ctx, git, base, tip) {
			return false, nil
		}
	}
	return true, nil
}

// Unmerged counts the commits at the tip of branch that the base lacks, here or on its remote.
func Unmerged(ctx context.Context, git *repo.Repo, branch, base schema.Branch, tip repo.Hash) (int, error) {
	tips, err := TipsOf(git, base)
	if err != nil {
		return 0, err
	}
	if tips.Any() == "" {
		return CountStray(ctx, git, branch, tip)
	}
	here, err := git.Compare(tip, cmp.Or(tips.Local, tips.Fetched))
	if err != nil {
		return 0, err
	}
	there, err := git.Compare(tip, cmp.Or(tips.Fetched, tips.Local))
	if err != nil {
		return 0, err
	}
	return min(here.Ahead, there.Ahead), nil
}

// BaseHolds reports whether merging tip would leave the base, here or upstream, as it is.
func BaseHolds(ctx context.Context, git *repo.Repo, base schema.Branch, tip repo.Hash) bool {
	upstream, _ := git.Upstream(base)
	for _, ref := range []repo.Ref{repo.BranchRef(base), upstream.Tracking} {
		into, _ := git.Resolve(ref)
		if Holds(ctx, git, into, tip) {
			return true
		}
	}
	return false
}

// Holds reports whether into has the changes of tip, be it by a squash. Any failure means no, which loses nothing.
func Holds(ctx context.Context, git *repo.Repo, into, tip repo.Hash) bool {
	if into == "" {
		return false
	}
	commit, err := git.Commit(into)
	if err != nil {
		return false
	}
	merged, err := git.Git(ctx, "merge-tree", "--write-tree", string(into), string(tip))
	if err != nil {
		return false
	}
	return merged == string(commit.Tree)
}
