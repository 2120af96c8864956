// Package branches answers questions about a task's branch and its base, here and on the remote. It knows no worktree.
package branches

import (
	"context"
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

// CountStray counts the commits at tips that no remote-tracking ref and no branch, other than except, holds.
func CountStray(ctx context.Context, git *repo.Repo, except schema.Branch, tips ...repo.Hash) (int, error) {
	args := []string{"rev-list", "--count"}
	for _, tip := range tips {
		args = append(args, string(tip))
	}
	args = append(args, "--not", "--exclude="+string(except), "--branches", "--remotes", "--")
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
