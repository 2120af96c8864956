package worktrees

import (
	"context"
	"errors"
	"fmt"

	"kangentic/gitboard/repo"
	"kangentic/schema"
	"kangentic/worktrees/internal/gitadmin"
	"kangentic/worktrees/internal/paths"
	"kangentic/worktrees/internal/plan"
	"kangentic/worktrees/internal/record"
	"kangentic/worktrees/internal/report"
	"kangentic/worktrees/internal/rescue"
	"kangentic/worktrees/internal/workdir"
)

// existingCheckouts lets a task work in a checkout that was not made for it: see Worktree.Borrowed.
// It changes only the record.
type existingCheckouts struct {
	caller  *repo.Repo
	record  *record.Record
	planner plan.Planner
	rescues rescue.Store
	notify  report.Notifier
}

// use records that the task works in checkout. With an empty branch, it works on whatever branch is there.
func (e existingCheckouts) use(checkout string, branch, base schema.Branch) (Undo, error) {
	if checkout == "" {
		return nil, errors.New("a bare repository has no checkout for the agent; run this in one of its worktrees")
	}
	if owner := gitadmin.Of(checkout).Owner(); owner != "" {
		return nil, fmt.Errorf("%s is the worktree of task %s and goes when that task is done; "+
			"use another checkout or branch", checkout, owner)
	}
	if e.rescues.HasCurrent() {
		e.notify.Infof("the task's uncommitted files are not put into a borrowed checkout; %s",
			rescue.HowToRecover(e.rescues.Ref()))
	}
	before := e.record.State
	e.record.Active = true
	e.record.Borrowed = e.record.Locate(checkout)
	e.record.Unbound = branch == ""
	if branch != "" {
		e.record.Branch = branch
		e.record.Base = base
	}
	if err := e.record.Save(); err != nil {
		return nil, err
	}
	return func(context.Context) error { return e.record.Revert(before) }, nil
}

// useCurrent is for Request.Here.
func (e existingCheckouts) useCurrent(req Request) (Undo, error) {
	here := e.caller.Checkout
	if here == "" {
		return nil, errors.New("--here needs a checkout and this repository is bare; run it in one of its worktrees")
	}
	branch, err := workdir.CurrentBranch(here)
	if err != nil {
		return nil, err
	}
	if branch == "" {
		return nil, errors.New("--here needs a branch and HEAD is detached; run `git switch -c NAME` first")
	}
	base, err := e.planner.KnownBase(req)
	if err != nil {
		return nil, err
	}
	if req.Branch != "" && req.Branch != branch {
		e.notify.Infof("the task moves from branch %s to %s", req.Branch, branch)
	}
	return e.use(here, branch, base)
}

// useWithWorktreesOff uses the main checkout, unless the task is already bound to a checkout and its branch.
func (e existingCheckouts) useWithWorktreesOff(req Request) (Undo, error) {
	checkout := e.record.BorrowedPath()
	bound := e.record.Active && !e.record.Unbound && paths.Exists(checkout)
	if !bound || req.Fresh {
		return e.use(gitadmin.MainCheckout(e.caller), "", "")
	}
	current, err := workdir.CurrentBranch(checkout)
	if err != nil {
		return nil, err
	}
	if current != e.record.Branch {
		return nil, schema.Conflict.Errorf("",
			"%s has left the task's branch %q; switch back, or bind the current branch with %s",
			checkout, e.record.Branch, schema.OpSpawn.On(e.record.Task).With("here", ""))
	}
	return nothingToUndo, nil
}

// useBeforeFirstCommit uses the main checkout of a repository that has no commit.
func (e existingCheckouts) useBeforeFirstCommit() (Undo, error) {
	checkout := gitadmin.MainCheckout(e.caller)
	undo, err := e.use(checkout, "", "")
	if err != nil {
		return nil, err
	}
	e.notify.Infof("the repository has no commit to make a worktree from, so the agent works in %s", checkout)
	return undo, nil
}

// useOnTaskBranch uses the checkout that is on the task's branch, since git allows only one.
func (e existingCheckouts) useOnTaskBranch(checkout string, p plan.Plan) (Undo, error) {
	known := e.record.Active && e.record.BorrowedPath() == checkout
	undo, err := e.use(checkout, p.Branch, p.Base)
	if err != nil {
		return nil, err
	}
	if !known {
		e.notify.Infof("branch %s is checked out in %s, so the agent works there", p.Branch, checkout)
	}
	if p.Tip != p.Local {
		e.notify.Infof("%s has newer commits on the remote; pull them in %s", p.Branch, checkout)
	}
	return undo, nil
}
