// Package branches answers questions about a task's branch and its base, here and on the remote. It knows no worktree.
package branches

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"kangentic/gitboard/repo"
	"kangentic/schema"
	"kangentic/worktrees/internal/gitadmin"
)

// MadeFor tells a task's own branch from one that a person bound to the task, in any clone.
func MadeFor(branch schema.Branch, task schema.TaskID) bool {
	return strings.Contains(string(branch), string(task))
}

// Tip returns the commit of a local branch, or "" if there is no such branch.
func Tip(git *repo.Repo, branch schema.Branch) (repo.Hash, error) {
	if !branch.Valid() {
		return "", nil
	}
	return git.Resolve(repo.BranchRef(branch))
}

// AfterRename returns the name of the recorded branch, given the branch that the task's worktree is on now.
// It notices `git branch -m` by the old name being gone.
func AfterRename(git *repo.Repo, recorded, current schema.Branch) (schema.Branch, error) {
	if current == "" || current == recorded {
		return recorded, nil
	}
	tip, err := Tip(git, recorded)
	if err != nil {
		return "", err
	}
	if tip == "" {
		return current, nil
	}
	return recorded, nil
}

// Continues reports whether a branch was started at the tip of an earlier one, and has gained commits.
func Continues(ctx context.Context, git *repo.Repo, branch, earlier schema.Branch) (bool, error) {
	tip, err := Tip(git, branch)
	if err != nil {
		return false, err
	}
	earlierTip, err := Tip(git, earlier)
	if err != nil || tip == "" || earlierTip == "" {
		return false, err
	}
	d, err := git.Compare(tip, earlierTip)
	if err != nil || d.Ahead == 0 || d.Behind > 0 {
		return false, err
	}
	// One that the agent only looked at, such as a teammate's, was not started here.
	moves, err := repo.BranchMoves(ctx, git, branch)
	return len(moves) > 0 && moves[0].To == earlierTip, err
}

// CountStray counts the commits at tips that no branch holds, here or as last fetched. A task's pushed branch does not
// count, since the host may delete it.
func CountStray(ctx context.Context, git *repo.Repo, task schema.TaskID, tips ...repo.Hash) (int, error) {
	return countOutside(ctx, git, tips, "--branches", "--exclude=*"+string(task)+"*", "--remotes")
}

// CountOwn counts the commits at a branch's tip that no other local branch holds. What is only on the remote is not
// safe: the host may delete that branch, and a fetch then prunes the last ref to the commits.
func CountOwn(ctx context.Context, git *repo.Repo, branch schema.Branch, tip repo.Hash) (int, error) {
	return countOutside(ctx, git, []repo.Hash{tip}, "--exclude="+string(branch), "--branches")
}

func countOutside(ctx context.Context, git *repo.Repo, tips []repo.Hash, holders ...string) (int, error) {
	args := []string{"rev-list", "--count"}
	for _, tip := range tips {
		args = append(args, string(tip))
	}
	args = slices.Concat(args, []string{"--not"}, holders, []string{"--"})
	count, err := git.Git(ctx, args...)
	if err != nil {
		return 0, err
	}
	return strconv.Atoi(count)
}

// Delete goes through `git branch`, which drops the branch's config too, and refuses a branch that a checkout is on
// or is rebasing.
func Delete(ctx context.Context, git *repo.Repo, branch schema.Branch) error {
	_, err := gitadmin.RunExclusively(ctx, git, "branch", "--quiet", "-D", "--", string(branch))
	return err
}
