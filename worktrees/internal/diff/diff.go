// Package diff shows what a task's branch and worktree change. It writes nothing.
package diff

import (
	"cmp"
	"context"
	"fmt"

	"kangentic/gitboard/repo"
	"kangentic/schema"
	"kangentic/worktrees/internal/branches"
	"kangentic/worktrees/internal/workdir"
)

// Range is the commit at which a branch left its base, and the branch's tip.
type Range struct {
	From, To repo.Hash
}

// RangeOf does not use the network.
func RangeOf(git *repo.Repo, branch, base schema.Branch) (Range, error) {
	tips, err := branches.TipsOf(git, branch)
	if err != nil {
		return Range{}, err
	}
	tip := tips.Any()
	if tip == "" {
		return Range{}, fmt.Errorf("branch %s is not in this clone; `git fetch` brings it once it is pushed", branch)
	}
	baseTip, err := branches.BaseTip(git, base)
	if err != nil {
		return Range{}, err
	}
	compared, err := git.Compare(tip, cmp.Or(baseTip, tip))
	if err != nil {
		return Range{}, err
	}
	return Range{From: cmp.Or(compared.MergeBase, baseTip, tip), To: tip}, nil
}

// OfCommits returns the patch of a range.
func OfCommits(ctx context.Context, git *repo.Repo, r Range) (string, error) {
	return patch(ctx, workdir.Dir{Git: git}, r.From, r.To)
}

// OfWorktree returns the patch from a commit to the tracked files as they are on disk.
func OfWorktree(ctx context.Context, worktree workdir.Dir, from repo.Hash) (string, error) {
	return patch(ctx, worktree, from)
}

// Untracked lists the files that OfWorktree leaves out, apart from ignored ones.
func Untracked(ctx context.Context, worktree workdir.Dir) ([]string, error) {
	list, err := worktree.Run(ctx, "--no-optional-locks", "ls-files", "-z", "--others", "--exclude-standard")
	if err != nil {
		return nil, err
	}
	return workdir.SplitZ(list), nil
}

func patch(ctx context.Context, dir workdir.Dir, commits ...repo.Hash) (string, error) {
	// Without optional locks, looking cannot get in the way of the agent's own git.
	args := []string{
		"--no-optional-locks", "-c", "diff.autoRefreshIndex=false", "-c", "core.quotePath=false",
		"diff", "--no-color", "--no-ext-diff", "--no-textconv", "--stat", "--patch",
	}
	for _, commit := range commits {
		args = append(args, string(commit))
	}
	args = append(args, "--")
	return dir.Run(ctx, args...)
}
