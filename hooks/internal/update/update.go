package update

import (
	"context"
	"fmt"

	"kangentic/gitboard"
	"kangentic/hooks/internal/transition"
	"kangentic/schema"
	"kangentic/worktrees"
)

// Options says how tasks are updated.
type Options struct {
	Rebase bool
	// Rewrite is a person's consent to a rebase of commits that have been pushed.
	Rewrite bool
	// Fix hands a conflict to the task's author, and waits for that turn. For the task's own agent, it leaves the
	// conflict in the worktree.
	Fix bool
}

// run is the update of one task.
type run struct {
	*Service
	options Options
	// fetched holds the bases that this command has fetched.
	fetched map[schema.Branch]bool
	result  BranchUpdate
}

// Task brings its base into a task's branch. An obstacle is an outcome, and no error. The caller must not hold the
// task's lock.
func (s *Service) Task(ctx context.Context, name string, options Options) (BranchUpdate, error) {
	chosen, err := s.named(ctx, []string{name})
	if err != nil {
		return BranchUpdate{}, err
	}
	if err := s.permit(chosen[0].Task, options); err != nil {
		return BranchUpdate{}, err
	}
	r := &run{Service: s, options: options, fetched: map[schema.Branch]bool{}, result: chosen[0]}
	err = r.carryOut(ctx)
	return r.result, err
}

// permit lets an agent update only the task that it works on, and only if it may edit files.
func (s *Service) permit(id schema.TaskID, options Options) error {
	if options.Rewrite {
		if err := s.Caller.NeedsPerson(schema.OpUpdate.On(id).With("rebase", "")); err != nil {
			return err
		}
	}
	if !s.Caller.IsAgent() {
		return nil
	}
	if !s.isOwn(id) {
		return schema.Forbidden.Errorf("", "an agent may update only its own task; ask a person to update %s", id)
	}
	record, _, err := s.Sessions.Latest(id)
	if record.ID == s.Caller.Session && transition.ReadOnly(record.Permission) {
		return schema.Forbidden.Errorf("", "you are in %s mode, and an update changes files; "+
			"say in a comment that the branch needs one", record.Permission)
	}
	return err
}

// isOwn is also true of an agent that a person has started by hand in the task's worktree.
func (s *Service) isOwn(id schema.TaskID) bool {
	startedByHand := s.Caller.IsAgent() && s.Caller.Task == "" && s.Clone.Owner == id
	return s.Caller.OwnsTask(id) || startedByHand
}

func (r *run) carryOut(ctx context.Context) error {
	done, err := r.step(ctx, stepOptions{begin: r.options.Fix})
	if err != nil || !r.result.CanBeFixed() {
		return err
	}
	if r.isOwn(r.result.Task) {
		r.result.Reason = obstacleOf(done) + "; " + ownWayOut(r.result.Task, done)
		return nil
	}
	if !r.options.Fix {
		return nil
	}
	return r.fix(ctx, done)
}

type stepOptions struct {
	// begin leaves a conflict in the worktree.
	begin bool
	// afterTurn is for the look at what the author has done. By then a reviewer may have started.
	afterTurn bool
}

// step tries the update once, under the task's lock, and puts how it went in the result.
func (r *run) step(ctx context.Context, how stepOptions) (worktrees.Updated, error) {
	id := r.result.Task
	unlock, err := r.Locks.Task(id)
	if err != nil {
		return worktrees.Updated{}, err
	}
	defer unlock()
	request, options, err := r.prepare(ctx, how)
	if err != nil || request.Task == "" {
		return worktrees.Updated{}, err
	}
	person, err := r.Identity()
	if err != nil {
		return worktrees.Updated{}, err
	}
	done, err := r.Worktrees.Update(ctx, request, person, options)
	r.fetched[request.Base] = true
	if err == nil && how.begin && done.Obstacle == worktrees.ObstacleConflict {
		done, err = r.beginInNewWorktree(ctx, request, person, options)
	}
	if err != nil {
		return done, err
	}
	r.result.take(done)
	if done.Method != "" {
		_, err := r.Landings.Record(context.WithoutCancel(ctx), id)
		r.Notices.Warn(err)
	}
	return done, nil
}

// beginInNewWorktree is for a conflict that found no checkout of the task's to be left in.
func (r *run) beginInNewWorktree(
	ctx context.Context, request worktrees.Request, person schema.Person, options worktrees.UpdateOptions,
) (worktrees.Updated, error) {
	worktree, _, err := r.Worktrees.Ensure(ctx, request)
	if err != nil {
		return worktrees.Updated{}, err
	}
	options.NoFetch = true
	done, err := r.Worktrees.Update(ctx, request, person, options)
	if err == nil && done.Obstacle == worktrees.ObstacleConflict {
		return done, schema.Conflict.Errorf("", "%s conflicts with %s in %s, but its agent works in %s, "+
			"which is not on that branch; switch to it there first", done.Branch, done.Base, listOf(done.Files), worktree.Path)
	}
	return done, err
}

// prepare returns an empty request for a task that is not to be updated now, and puts the reason in the result.
func (r *run) prepare(ctx context.Context, how stepOptions) (worktrees.Request, worktrees.UpdateOptions, error) {
	id := r.result.Task
	options := worktrees.UpdateOptions{Rebase: r.options.Rebase, Rewrite: r.options.Rewrite, Begin: how.begin}
	answer, err := r.Landings.Record(ctx, id)
	if err != nil {
		return worktrees.Request{}, options, err
	}
	// That, or the command that held the lock, may have changed the task's branch or base.
	var card gitboard.Card
	err = r.Board.View(ctx, func(b *gitboard.Board) error {
		task, err := b.Find(string(id))
		if err != nil {
			return err
		}
		card = task.Card
		_, options.Stacked = ownerOfBase(b, &card)
		return nil
	})
	if err != nil {
		return worktrees.Request{}, options, err
	}
	midTurn, err := r.Author.MidTurn(id)
	if err != nil {
		return worktrees.Request{}, options, err
	}
	switch {
	case card.Branch == "" || card.Branch == answer.Base.Name:
		r.pass(Skipped, "has no branch of its own, so there is nothing to update")
	case answer.State == schema.WorkLanded && !how.afterTurn:
		r.pass(Skipped, fmt.Sprintf("has landed in %s, so there is nothing to update", answer.Base.Name))
	case midTurn && !how.afterTurn && !r.isOwn(id):
		wait := schema.OpWait.On(schema.TaskID(r.result.ShortID))
		r.pass(Busy, fmt.Sprintf("its agent is in the middle of a turn, so nothing was changed; %s waits for its end", wait))
	default:
		request := r.Branches.Request(card)
		request.Base = answer.Base.Name
		options.NoFetch = r.fetched[request.Base]
		return request, options, r.Purges.CheckBranch(ctx, card.Branch)
	}
	return worktrees.Request{}, options, nil
}

func (r *run) pass(outcome Outcome, reason string) {
	r.result.Outcome = outcome
	r.result.Reason = reason
	r.result.Obstacle = ""
}

// ownerOfBase returns the task that a card is stacked on.
func ownerOfBase(b *gitboard.Board, card *gitboard.Card) (gitboard.Card, bool) {
	if card.Base == "" || card.Base == card.Branch {
		return gitboard.Card{}, false
	}
	owner, found := gitboard.OwnerOf(b, card.Base)
	return owner, found && owner.Branch != owner.Base
}
