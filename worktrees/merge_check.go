package worktrees

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"kangentic/gitboard/repo"
	"kangentic/schema"
)

// findWork returns the newest of the task's branch, here or as it was pushed.
func (j *job) findWork(ctx context.Context, req Request) (plan, error) {
	candidates := []schema.Branch{req.Branch}
	w, live, _ := j.Lookup(j.task)
	if req.StartedBy == "" || req.Branch == "" { // begin has read the record
		candidates = append(candidates, j.rec.Branch)
		if live && !w.Borrowed {
			renamed, _ := branchAt(w.Path) // a broken worktree only means one candidate fewer
			candidates = append(candidates, renamed)
		}
	}
	for _, branch := range candidates {
		if local, err := j.tipOf(branch); err != nil {
			return plan{}, err
		} else if local != "" {
			return j.planFromLocal(ctx, req, branch, local)
		}
	}
	if req.Branch == "" {
		return plan{}, errors.New("the task has no branch, so there is nothing to merge; it gets one when its agent starts in a worktree")
	}
	pushed, err := j.fetch(ctx, namesakeOf(j.git, req.Branch))
	switch {
	case err != nil:
		return plan{}, err
	case pushed != "":
		base, err := j.knownBase(req)
		return plan{branch: req.Branch, base: base, tip: pushed}, err
	case j.fetchErr != nil:
		return plan{}, fmt.Errorf("branch %q is not in this clone and could not be fetched; try again when the remote answers", req.Branch)
	case req.StartedBy != "":
		return plan{}, fmt.Errorf("%s started this task on branch %q, which is not on the remote; unless it has been merged, ask them to push it",
			schema.OneLine(req.StartedBy), req.Branch)
	}
	return plan{}, fmt.Errorf("branch %q is neither here nor on the remote; unless it has been merged, look for its commits in `git reflog`", req.Branch)
}

// warnOfUncommitted names the task's work that a merge leaves out.
func (j *job) warnOfUncommitted(ctx context.Context, branch schema.Branch) {
	if w, live, _ := j.Lookup(j.task); live {
		if changed, _ := j.changedIn(ctx, w.Path, "normal"); len(changed) > 0 {
			j.report(schema.AboutWorktree.Warnf("uncommitted work in %s is not part of the merge: %s", w.Path, some(changed)))
		}
		if current, err := branchAt(w.Path); err == nil && current != branch && !w.Borrowed {
			j.report(schema.AboutWorktree.Warnf("the task's worktree is on %s, and only %s is merged", cmp.Or(current, "a detached HEAD"), branch))
		}
	}
	rescues, _ := j.rescues(ctx)
	for _, ref := range slices.Sorted(maps.Keys(rescues)) {
		j.report(schema.AboutWorktree.Warnf("the task's uncommitted files are not part of the merge; %s", howToRecover(ref)))
	}
}

// changedIn lists a checkout's uncommitted files. untracked is a mode of git's --untracked-files.
func (j *job) changedIn(ctx context.Context, checkout, untracked string) ([]string, error) {
	status, err := j.in(ctx, checkout, "--no-optional-locks", "status", "--porcelain", "-z", "--no-renames", "--untracked-files="+untracked,
		"--ignore-submodules=untracked")
	names := fields(status)
	for i, line := range names {
		names[i] = line[len("XY "):]
	}
	return names, err
}

// cleanCheckoutOn returns the checkout that is on base, if any, and refuses one with work in progress.
func (j *job) cleanCheckoutOn(ctx context.Context, base schema.Branch) (string, error) {
	checkout, err := j.checkoutOn(ctx, base)
	if err != nil || checkout == "" {
		return "", err
	}
	r, err := repo.Open(checkout)
	if err != nil {
		return "", err
	}
	defer r.Close()
	if operation := r.Operation(); operation != "" {
		return "", fmt.Errorf("%s is checked out in %s, which is in the middle of a %s; finish or abort that first", base, checkout, operation)
	}
	changed, err := j.changedIn(ctx, checkout, "no")
	if err == nil && len(changed) > 0 {
		err = fmt.Errorf("%s is checked out in %s, which has uncommitted changes (%s); commit or stash them first", base, checkout, some(changed))
	}
	return checkout, err
}
