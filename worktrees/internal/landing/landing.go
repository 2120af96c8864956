// Package landing puts a task's work, or its inverse, on a base. It builds the commit in git's object store, has it
// checked in a scratch worktree, and only then moves a branch, by one fast-forward. So whatever stops it, the base is
// as before or as after.
package landing

import (
	"context"
	"errors"
	"fmt"

	"kangentic/gitboard/message"
	"kangentic/gitboard/repo"
	"kangentic/schema"
	"kangentic/worktrees/internal/branches"
	"kangentic/worktrees/internal/report"
	"kangentic/worktrees/internal/scratch"
)

// MaxTries is how often a landing is built, if its base keeps moving.
const MaxTries = 5

// Options says how to land.
type Options struct {
	Strategy schema.LandStrategy
	// With schema.LandPR the result is only built and checked, on the upstream's tip.
	Via     schema.LandVia
	Author  schema.Person
	Message string
	// NoVerify skips git's hooks. It never skips Check.
	NoVerify bool

	// An error from any of these three ends the landing.
	// Fetched is called after each fetch of the base.
	Fetched func(ctx context.Context) error
	// Check judges the files of the final commit, in a scratch worktree.
	Check func(ctx context.Context, dir string) error
	// Announce is called just before a branch moves, with what will then be true.
	Announce func(ctx context.Context, candidate Result) error
	// Vet may refuse the tree that would land, before anything in it runs. It may be nil.
	Vet func(ctx context.Context, candidate Result, tree repo.Hash) error
	// Progress hears of each step as it begins.
	Progress func(Step)
}

// Step is a part of a landing that may take long.
type Step string

// These are in the order in which they come.
const (
	Fetching  Step = "fetching"
	Preparing Step = "preparing"
	Hooks     Step = "hooks"
	Pushing   Step = "pushing"
)

// Result is a landing. With an error, it holds what was known by then.
type Result struct {
	// Branch and Tip are the task's. A revert has neither.
	Branch schema.Branch `json:"branch,omitempty"`
	Tip    repo.Hash     `json:"tip,omitempty"`
	Base   schema.Branch `json:"base"`
	// Onto is the commit that the landing is built on, and Commit the one that holds it.
	Onto   repo.Hash       `json:"onto,omitempty"`
	Commit repo.Hash       `json:"commit,omitempty"`
	How    schema.LandedBy `json:"how,omitempty"`
	// Already is true if the base, or its upstream, had Commit before.
	Already bool `json:"already,omitempty"`
	// Judged is true if the last results of Options.Check are of this try's code.
	Judged bool `json:"-"`
	// Concluded is true for a revert that the card shows already, and that at most had to be pushed.
	Concluded bool `json:"-"`
	// PushedTo is the remote's branch, if it was pushed to. AlsoPushed are the base's other commits that went along.
	PushedTo   string       `json:"pushedTo,omitempty"`
	AlsoPushed []CommitLine `json:"alsoPushed,omitempty"`
}

// CommitLine names a commit for people.
type CommitLine struct {
	Commit  repo.Hash `json:"commit"`
	Subject string    `json:"subject"`
}

// Lander carries out one landing. The caller holds the base's lock.
type Lander struct {
	// Git is opened outside every task's worktree.
	Git *repo.Repo
	// MainCheckout is that of gitadmin.MainCheckout.
	MainCheckout string
	Task         schema.TaskID
	Title        string
	Base         schema.Branch
	Rules        message.Rules
	Options      Options
	Pool         scratch.Pool
	// Prepare readies the scratch worktree as a task's would be. It reports whether a script ran.
	Prepare func(context.Context, *scratch.Worktree) (scripted bool, err error)
	Notify  report.Notifier

	scratch *scratch.Worktree
	passed  passed
	// named holds the unpushed commits that the person has been told of.
	named map[repo.Hash]bool
}

// change is what gets landed.
type change interface {
	// examine fills in what it knows of the result, and sets Already if onto holds the change.
	examine(ctx context.Context, onto repo.Hash, result *Result) error
	// apply returns the files of onto with the change.
	apply(ctx context.Context, onto repo.Hash) (tree repo.Hash, err error)
	// commit returns the base's next tip, which has that tree.
	commit(ctx context.Context, onto, tree repo.Hash) (repo.Hash, error)
	// hooks names the hooks that judge the files.
	hooks() []string
	// errEmpty is for a change that turns out to change no code.
	errEmpty() error
}

// movedError is a try that lost to another writer of the base.
type movedError struct{ cause error }

func (e movedError) Error() string { return e.cause.Error() }

func (l *Lander) run(ctx context.Context, c change) (Result, error) {
	defer l.releaseScratch()
	l.named = map[repo.Hash]bool{}
	for try := 1; ; try++ {
		result := Result{Base: l.Base}
		err := l.try(ctx, c, &result)
		moved, lost := errors.AsType[movedError](err)
		if !lost {
			return result, err
		}
		if try == MaxTries {
			return result, schema.Conflict.Errorf("", "%s moved each of the %d times that the landing was ready, "+
				"so nothing was landed (%v); try again when it is quieter", l.Base, MaxTries, moved.cause)
		}
		l.Notify.Infof("%s has moved meanwhile, so the landing is built again", l.Base)
	}
}

func (l *Lander) releaseScratch() {
	if l.scratch != nil {
		l.scratch.Release()
	}
}

func (l *Lander) try(ctx context.Context, c change, result *Result) error {
	from, err := l.start(ctx)
	if err != nil {
		return err
	}
	result.Onto = from.onto
	if err := c.examine(ctx, from.onto, result); err != nil {
		return err
	}
	if result.Already {
		return l.pushHeld(ctx, from, result)
	}
	tree, err := l.treeWith(ctx, c, from.onto)
	if err != nil {
		return err
	}
	if vet := l.Options.Vet; vet != nil {
		if err := vet(ctx, *result, tree); err != nil {
			return err
		}
	}
	if err := l.foresee(ctx, from, tree, result); err != nil {
		return err
	}
	if err := l.build(ctx, c, tree, result); err != nil {
		return err
	}
	if l.Options.Via == schema.LandPR {
		return nil
	}
	return l.publish(ctx, from, result.Commit, result)
}

// treeWith returns the files of onto with the change, which never takes a change file away.
func (l *Lander) treeWith(ctx context.Context, c change, onto repo.Hash) (repo.Hash, error) {
	changed, err := c.apply(ctx, onto)
	if err != nil {
		return "", err
	}
	tree, err := l.objects().keepBoardFiles(onto, changed)
	if err != nil {
		return "", err
	}
	if tree != changed && l.passed == (passed{}) {
		l.Notify.Warnf("the work removes or edits board files of %s, which the landing leaves as they were", l.Base)
	}
	before, err := l.objects().treeOf(onto)
	if err != nil {
		return "", err
	}
	isEmpty, err := l.objects().sameCode(before, tree)
	if isEmpty {
		return "", c.errEmpty()
	}
	return tree, err
}

// pushHeld pushes a landing that was made before without a push. The base is checked as it stands, since it may have
// gained other commits.
func (l *Lander) pushHeld(ctx context.Context, from start, result *Result) error {
	if l.Options.Via != schema.LandPush || Holds(l.Git, from.fetched, result.Commit) || !Holds(l.Git, from.onto, result.Commit) {
		return nil
	}
	tree, err := l.objects().treeOf(from.onto)
	if err != nil {
		return err
	}
	if err := l.foresee(ctx, from, tree, result); err != nil {
		return err
	}
	whole := *result
	err = l.build(ctx, unchanged{}, tree, &whole)
	result.Judged = whole.Judged
	if err != nil {
		return err
	}
	return l.publish(ctx, from, from.onto, result)
}

// unchanged is the base as it stands. Only build takes it.
type unchanged struct{ change }

func (unchanged) commit(_ context.Context, onto, _ repo.Hash) (repo.Hash, error) { return onto, nil }

func (unchanged) hooks() []string { return nil }

// foresee says or refuses, before the checks take their time, what is already known of the last step.
func (l *Lander) foresee(ctx context.Context, from start, tree repo.Hash, result *Result) error {
	if l.Options.Via == schema.LandPR {
		return nil
	}
	if err := l.checkCheckout(ctx, from.local, tree); err != nil {
		return err
	}
	if l.Options.Via != schema.LandPush {
		return nil
	}
	return l.nameUnpushed(ctx, from, result)
}

// publish moves the remote's base, if that is asked for, and then the local one.
func (l *Lander) publish(ctx context.Context, from start, tip repo.Hash, result *Result) error {
	if err := l.checkUnmoved(from.local); err != nil {
		return err
	}
	announced := *result
	if l.Options.Via == schema.LandPush {
		announced.PushedTo = l.upstream().String()
	}
	if err := l.Options.Announce(ctx, announced); err != nil {
		return err
	}
	if l.Options.Via != schema.LandPush {
		return l.advance(ctx, from.local, tip)
	}
	if err := l.push(ctx, from.fetched, tip); err != nil {
		return err
	}
	*result = announced
	l.follow(context.WithoutCancel(ctx), from.local, tip)
	return nil
}

// follow moves the local base after a push. The work has landed, so a failure only warns.
func (l *Lander) follow(ctx context.Context, local, tip repo.Hash) {
	if err := l.advance(ctx, local, tip); err != nil {
		l.Notify.Warnf("%s has the landing, but your %s does not yet (%v); `git pull` brings it", l.upstream(), l.Base, err)
	}
}

func (l *Lander) upstream() branches.RemoteBranch { return branches.Upstream(l.Git, l.Base) }

func (l *Lander) objects() objects { return objects{Git: l.Git} }

func (l *Lander) scribe() scribe {
	return scribe{objects: l.objects(), Task: l.Task, Title: l.Title, Base: l.Base, Options: l.Options, writer: l.writer}
}

// Holds reports whether a commit is in the history of tip. It is false if this clone lacks either.
func Holds(git *repo.Repo, tip, commit repo.Hash) bool {
	if tip == "" || commit == "" {
		return false
	}
	d, err := git.Compare(commit, tip)
	return err == nil && d.Ahead == 0
}

func (l *Lander) untouched(err error) error { return fmt.Errorf("%s was not changed: %w", l.Base, err) }
