// Package update brings a base into a task's branch, by a merge or a rebase. It works out the result without touching a
// checkout, so an obstacle changes nothing. Only when asked does it leave a conflict in the checkout to be resolved.
package update

import (
	"cmp"
	"context"
	"fmt"

	"kangentic/gitboard/message"
	"kangentic/gitboard/repo"
	"kangentic/schema"
	"kangentic/worktrees/internal/branches"
	"kangentic/worktrees/internal/gitadmin"
	"kangentic/worktrees/internal/plan"
	"kangentic/worktrees/internal/record"
	"kangentic/worktrees/internal/report"
	"kangentic/worktrees/internal/survey"
)

// Options says how a branch is updated.
type Options struct {
	Rebase bool
	// Rewrite lets a rebase replace commits that have been pushed.
	Rewrite bool
	// Begin leaves a conflict in the task's checkout, if that is on the branch. A later update concludes it.
	Begin bool
	// Stacked says that the base is another task's branch, which may have been rebased.
	Stacked bool
	// NoFetch goes by the base as it was last fetched.
	NoFetch bool
}

// Method says how a branch has taken its base in.
type Method string

// A branch with no commit of its own is fast-forwarded, whichever way was asked for.
const (
	Merged        Method = "merge"
	Rebased       Method = "rebase"
	FastForwarded Method = "fastForward"
)

// Obstacle is what keeps a branch from being updated.
type Obstacle string

const (
	// Conflict is between the branch's commits and the base. Nothing has been changed.
	Conflict Obstacle = "conflict"
	// Uncommitted files are in the way. Nothing has been changed.
	Uncommitted Obstacle = "uncommitted"
	// Pushed commits would be replaced by a rebase. Nothing has been changed.
	Pushed Obstacle = "pushed"
	// HalfWay is a merge or a rebase that stands unfinished in the checkout.
	HalfWay Obstacle = "halfWay"
	// Markers of a conflict have been committed.
	Markers Obstacle = "markers"
)

// Updated says what an update did, or what kept it from that.
type Updated struct {
	Branch, Base schema.Branch
	// Method is empty if the branch is as it was.
	Method Method
	// Commits counts the base's commits that the branch gained.
	Commits int
	// Tip is where the branch stands now.
	Tip repo.Hash
	// Resolved lists the files of a conflict that this update has found to be resolved.
	Resolved []string
	// Rewrote is true if the branch no longer has commits that were pushed.
	Rewrote bool

	Obstacle Obstacle
	// Files are those that the obstacle is in.
	Files []string
	// Checkout is where the branch is checked out, if it is.
	Checkout string
	// Operation is "merge" or "rebase", for HalfWay. Stop is the commit that it could not apply.
	Operation string
	Stop      repo.Hash
	// Begun is true if this very update has left it half-way.
	Begun bool
}

// Updater updates the branch of one task.
type Updater struct {
	Git *repo.Repo
	// MainCheckout is that of gitadmin.MainCheckout.
	MainCheckout string
	// Record is only read.
	Record  *record.Record
	Fetcher *branches.Fetcher
	Notify  report.Notifier
	Writer  message.Writer
	Options Options
}

// job is one update on its way.
type job struct {
	Updater
	work plan.Plan
	done Updated
	// onto is the commit of the base to take in.
	onto repo.Hash
	// since is a commit of the branch up to which onto holds its changes, in other commits. It may be empty.
	since repo.Hash
}

// Update takes the base of work into its branch. question asks how that work stands.
func (u Updater) Update(ctx context.Context, work plan.Plan, question survey.Question) (Updated, error) {
	j := &job{Updater: u, work: work}
	j.done = Updated{Branch: work.Branch, Base: work.Base, Tip: cmp.Or(work.Local, work.Tip)}
	if err := j.concludeEarlier(ctx); err != nil || j.done.Obstacle != "" {
		return j.done, err
	}
	var err error
	j.done.Checkout, err = gitadmin.CheckoutOn(ctx, j.Git, j.MainCheckout, work.Branch)
	if err != nil {
		return j.done, err
	}
	if err := j.checkAtRest(); err != nil {
		return j.done, err
	}
	if err := j.chooseOnto(ctx, question); err != nil {
		return j.done, err
	}
	err = j.takeIn(ctx)
	if err == nil && j.done.Obstacle == Conflict && j.Options.Begin {
		err = j.begin(ctx)
	}
	return j.done, err
}

// checkAtRest refuses a checkout of the branch in which git has unfinished business.
func (j *job) checkAtRest() error {
	if j.done.Checkout == "" {
		return nil
	}
	checkout, err := repo.Open(j.done.Checkout)
	if err != nil {
		return err
	}
	defer checkout.Close()
	if operation := checkout.Operation(); operation != "" {
		return errBusy(j.done.Checkout, operation)
	}
	return nil
}

func errBusy(checkout, operation string) error {
	return schema.Conflict.Errorf("", "%s is in the middle of a %s; finish or abort that first", checkout, operation)
}

// takeIn moves the branch to a commit that holds onto, unless something is in the way.
func (j *job) takeIn(ctx context.Context) error {
	d, err := j.Git.Compare(j.work.Tip, j.onto)
	if err != nil {
		return err
	}
	if d.MergeBase == "" {
		return fmt.Errorf("%s and %s share no history here; if this clone is shallow, run `git fetch --unshallow`",
			j.work.Branch, j.work.Base)
	}
	var next repo.Hash
	var method Method
	switch {
	case d.Behind == 0:
		method = Merged
		next, err = j.restoreBoardFiles(ctx)
	case d.Ahead == 0:
		method = FastForwarded
		next = j.onto
	case j.Options.Rebase:
		method = Rebased
		next, err = j.rebase(ctx)
	default:
		method = Merged
		next, err = j.merge(ctx)
	}
	if err != nil || j.done.Obstacle != "" || next == j.done.Tip {
		return err
	}
	if err := j.moveBranch(ctx, next); err != nil || j.done.Obstacle != "" {
		return err
	}
	j.done.Method = cmp.Or(j.done.Method, method)
	j.done.Commits += d.Behind
	j.done.Tip = next
	return j.noteRewriting()
}

// stop notes an obstacle.
func (j *job) stop(obstacle Obstacle, files []string) {
	j.done.Obstacle = obstacle
	j.done.Files = files
}

func mergeMessage(j *job) message.Message {
	return message.Message{Summary: fmt.Sprintf("merge branch '%s' into %s", j.work.Base, j.work.Branch)}
}

func (j *job) merge(ctx context.Context) (repo.Hash, error) {
	onto, err := survey.WithLanded(j.Git, j.onto, j.since)
	if err != nil {
		return "", err
	}
	merged, err := j.mergeTrees(ctx, j.work.Tip, onto)
	if err != nil {
		return "", err
	}
	if !merged.clean {
		j.stop(Conflict, merged.conflicts)
		return "", nil
	}
	j.mentionRestored(merged.restored)
	return j.Writer.Write(ctx, repo.Commit{Tree: merged.tree, Parents: []repo.Hash{j.work.Tip, j.onto}}, mergeMessage(j))
}
