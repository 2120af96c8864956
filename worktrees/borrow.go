package worktrees

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"kangentic/gitboard/repo"
	"kangentic/schema"
)

// borrow records that the task works in a checkout made by someone else. An empty branch binds nothing.
func (j *job) borrow(checkout string, branch, base schema.Branch) (Undo, error) {
	if checkout == "" {
		return nil, errors.New("a bare repository has no checkout for the agent; run this in one of its worktrees")
	}
	if owner := j.ownerOf(checkout); owner != "" {
		return nil, fmt.Errorf("%s is the worktree of task %s and goes when that task is done; use another checkout or branch", checkout, owner)
	}
	if saved, _ := j.git.Resolve(j.rescueRef()); saved != "" {
		j.notify("the task's uncommitted files are not put into a borrowed checkout; %s", howToRecover(j.rescueRef()))
	}
	before := j.rec
	j.rec.Active, j.rec.Borrowed, j.rec.Unbound = true, j.locate(checkout), branch == ""
	if branch != "" {
		j.rec.Branch = branch
		j.rec.Base = base
	}
	return func(context.Context) error { return j.revertRecord(before) }, j.save()
}

func (j *job) ownerOf(checkout string) schema.TaskID {
	if admin := adminOf(checkout); admin != "" {
		return admin.owner()
	}
	return ""
}

func (j *job) borrowHere(req Request) (Undo, error) {
	here := j.repo.Checkout
	if here == "" {
		return nil, errors.New("--here needs a checkout and this repository is bare; run it in one of its worktrees")
	}
	branch, err := branchAt(here)
	if err != nil {
		return nil, err
	}
	if branch == "" {
		return nil, errors.New("--here needs a branch and HEAD is detached; run `git switch -c NAME` first")
	}
	base, err := j.knownBase(req)
	if err != nil {
		return nil, err
	}
	if req.Branch != "" && req.Branch != branch {
		j.notify("the task moves from branch %s to %s", req.Branch, branch)
	}
	return j.borrow(here, branch, base)
}

func (j *job) borrowWithoutWorktrees(req Request) (Undo, error) {
	if bound := j.path(j.rec.Borrowed); j.rec.Active && !j.rec.Unbound && !req.Fresh && exists(bound) {
		current, err := branchAt(bound)
		if err == nil && current != j.rec.Branch {
			err = fmt.Errorf("%s has left the task's branch %q; switch back, or bind the current branch with `spawn --here`", bound, j.rec.Branch)
		}
		return nothingToUndo, err
	}
	return j.borrow(cmp.Or(j.repo.MainCheckout, j.repo.Checkout), "", "")
}

func (j *job) borrowEmpty(checkout string) (Undo, error) {
	undo, err := j.borrow(checkout, "", "")
	if err == nil {
		j.notify("the repository has no commit to make a worktree from, so the agent works in %s", checkout)
	}
	return undo, err
}

// borrowHolder uses the checkout that is on the task's branch, since git allows only one.
func (j *job) borrowHolder(holder string, p plan) (Undo, error) {
	known := j.rec.Active && j.path(j.rec.Borrowed) == holder
	undo, err := j.borrow(holder, p.branch, p.base)
	if err != nil {
		return nil, err
	}
	if !known {
		j.notify("branch %s is checked out in %s, so the agent works there", p.branch, holder)
	}
	if p.tip != p.local {
		j.notify("%s has newer commits on the remote; pull them in %s", p.branch, holder)
	}
	return undo, nil
}

// checkoutOn returns the checkout that is on branch, or "".
func (j *job) checkoutOn(ctx context.Context, branch schema.Branch) (string, error) {
	var list string
	if err := j.exclusively(func() (err error) {
		list, err = j.git.Git(ctx, "worktree", "list", "--porcelain", "-z")
		return err
	}); err != nil {
		return "", err
	}
	var checkout string
	for _, line := range fields(list) {
		key, value, _ := strings.Cut(line, " ")
		if key == "worktree" {
			checkout = canonical(value)
		}
		if key != "branch" || repo.Ref(value) != repo.BranchRef(branch) {
			continue
		}
		if checkout == j.git.CommonDir {
			// Git names the git folder where that is not inside the main checkout, as in a submodule.
			checkout = cmp.Or(j.repo.MainCheckout, j.repo.Checkout)
		}
		if !exists(checkout) {
			return "", fmt.Errorf("branch %q is checked out in %s, which is gone; run `git worktree prune`", branch, checkout)
		}
		return checkout, nil
	}
	return "", nil
}
