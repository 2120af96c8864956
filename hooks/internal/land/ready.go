package land

import (
	"context"
	"fmt"
	"strings"

	"kangentic/gitboard/repo"
	"kangentic/schema"
	"kangentic/worktrees"
)

// getReady refuses a task that cannot land now, and commits its uncommitted files if that is agreed.
func (a *attempt) getReady(ctx context.Context) error {
	if err := a.followBranch(ctx); err != nil {
		return err
	}
	return a.checkReady(ctx)
}

func (a *attempt) checkReady(ctx context.Context) error {
	card := a.card()
	switch {
	case a.tries != nil:
		return a.pointToAttempts(schema.OpLand)
	case !card.HasWork():
		return schema.Conflict.Errorf("", "it has no branch, so there is nothing to land; "+
			"it gets one when its agent starts in a worktree, as with %s", schema.OpSpawn.On(a.result.typed()))
	case card.Branch == a.base():
		return schema.Conflict.Errorf("", "it works directly on %s, so there is nothing to land; finish the card with %s",
			a.base(), schema.OpMove.Action())
	}
	if err := a.checkAtRest(); err != nil {
		return err
	}
	return a.settleUncommitted(ctx)
}

// pointToAttempts refuses a task whose work is that of its attempts.
func (a *attempt) pointToAttempts(op schema.Op) error {
	if picked := schema.TaskID(a.tries.PickedShortID); picked != "" {
		return schema.Conflict.Errorf("", "its work is that of the picked attempt %s, so use %s", picked, op.On(picked))
	}
	return schema.Conflict.Errorf("", "its work is in its attempts, and none is picked; %s shows them, and %s chooses one",
		schema.OpCompare.On(a.result.typed()), schema.OpPick.Action())
}

// followBranch brings the card up to date with its branch's name and base.
func (a *attempt) followBranch(ctx context.Context) error {
	if err := a.look(ctx); err != nil {
		return err
	}
	if err := a.Landings.FollowWorktree(ctx, *a.card()); err != nil {
		return err
	}
	answer, err := a.Landings.Record(ctx, a.result.Task)
	if err != nil {
		return err
	}
	if answer.State == schema.WorkMerging {
		return schema.Conflict.Errorf("", "its worktree is in the middle of a merge or a rebase; finish or abort that first")
	}
	return a.look(ctx)
}

// checkAtRest also minds the agent of a task whose branch is the base, since its files are about to change.
func (a *attempt) checkAtRest() error {
	if a.card().Canceled {
		return schema.Conflict.Errorf("", "it was cancelled; take it out of Done first, with %s", schema.OpMove.Action())
	}
	if a.landedInstead != "" && !a.reverts {
		return schema.Conflict.Errorf("", "%s, another attempt at the same task, has landed already; "+
			"%s retires this one, or %s makes way for it",
			a.landedInstead, schema.OpPick.On(a.landedInstead), schema.OpRevert.On(a.landedInstead))
	}
	busy, err := a.Author.MidTurn(a.result.Task)
	if busy {
		return schema.Conflict.Errorf("", "its agent is in the middle of a turn; %s waits for the end of that, and %s stops it",
			schema.OpWait.On(a.result.typed()), schema.OpPause.On(a.result.typed()))
	}
	if err != nil || a.stackedOn == "" {
		return err
	}
	busy, err = a.Author.MidTurn(a.stackedOn)
	if busy {
		return schema.Conflict.Errorf("", "its base %s is the branch of a task whose agent is in the middle of a turn; "+
			"%s waits for the end of that", a.base(), schema.OpWait.On(a.stackedOn))
	}
	return err
}

// checkStillWanted is for the moment after the checks, which may have taken minutes.
func (a *attempt) checkStillWanted(ctx context.Context, candidate worktrees.LandResult) error {
	base := a.base()
	before, err := a.Repo.Resolve(repo.BranchRef(candidate.Branch))
	if err != nil {
		return err
	}
	if err := a.look(ctx); err != nil {
		return err
	}
	if a.base() != base || !a.holds(candidate.Tip, before) {
		return schema.Conflict.Errorf("", "its branch or its base changed while it was being checked, so %s is untouched; "+
			"%s starts over", base, schema.OpLand.On(a.result.typed()))
	}
	return a.checkAtRest()
}

// holds reports whether tip has all of a local branch, which may be missing or lag behind its pushed copy.
func (s *Service) holds(tip, local repo.Hash) bool {
	if local == "" || local == tip {
		return true
	}
	d, err := s.Repo.Compare(local, tip)
	return err == nil && d.Ahead == 0
}

// settleUncommitted takes what an agent leaves after a fix for a part of that fix.
func (a *attempt) settleUncommitted(ctx context.Context) error {
	files, err := a.Git.Uncommitted(ctx, a.result.Task, a.card().Branch)
	if len(files) == 0 || err != nil {
		return err
	}
	agreed := a.options.Commit || a.fixes > 0 || a.agreed[a.result.Task]
	if !agreed && a.options.Offer != nil {
		agreed = a.options.Offer(a.result.Subject, files)
	}
	if !agreed {
		a.result.Files = files
		return uncommittedError{schema.Conflict.Errorf("", "its worktree has uncommitted files (%s); "+
			"commit or remove them, or have them committed with %s",
			listOf(files), schema.OpLand.On(a.result.typed()).With("commit", ""))}
	}
	a.agreed[a.result.Task] = true
	return a.commitAll(ctx)
}

// uncommittedError is a refusal to land without some files.
type uncommittedError struct{ error }

func (e uncommittedError) Unwrap() error { return e.error }

func (a *attempt) commitAll(ctx context.Context) error {
	unlock, err := a.Locks.Task(a.result.Task)
	if err != nil {
		return err
	}
	defer unlock()
	if err := a.checkAtRest(); err != nil { // the question may have stood for long
		return err
	}
	done, err := a.Git.CommitAll(ctx, a.result.Task)
	if err != nil {
		return fmt.Errorf("commit its uncommitted files: %w", err)
	}
	if len(done.Committed) > 0 {
		a.Notices.Infof("Committed %s on %s.", listOf(done.Committed), a.card().Branch)
	}
	for _, held := range done.Held {
		a.Notices.Warnf("%s of %s is not part of the landing (%s); commit it yourself if it belongs there",
			held.Path, a.result.ShortID, held.Reason.Words())
	}
	return nil
}

func listOf(files []string) string {
	const shown = 20
	list := schema.OneLine(strings.Join(files[:min(len(files), shown)], ", "))
	if len(files) > shown {
		list += fmt.Sprintf(" and %d more", len(files)-shown)
	}
	return list
}
