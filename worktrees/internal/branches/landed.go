package branches

import (
	"cmp"
	"context"

	"kangentic/gitboard/repo"
	"kangentic/schema"
)

// Unmerged counts the commits at the tip of branch that the base lacks, here or on its remote.
func Unmerged(ctx context.Context, git *repo.Repo, branch, base schema.Branch, tip repo.Hash) (int, error) {
	tips, err := TipsOf(git, base)
	if err != nil {
		return 0, err
	}
	if tips.Any() == "" {
		return CountOwn(ctx, git, branch, tip)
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
