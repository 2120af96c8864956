package worker

import (
	"context"

	"kangentic/gitboard"
	"kangentic/hooks/internal/tasklock"
	"kangentic/schema"
)

// awaitsChecks reports whether a card is in a column that checks, and has no verdict there.
func awaitsChecks(card *gitboard.Card, column *gitboard.Column) bool {
	return column.RunChecks && card.Run.State == "" && !card.IsHeading()
}

// checkClaimed runs the checks of a claimed card, if that is what it waits for. A refusal leaves the card as it was.
func (r *round) checkClaimed(ctx context.Context, id schema.TaskID) (waited bool, refusal error) {
	refusal = r.rooms.TaskLocks.With(id, func(task *tasklock.Held) error {
		column, err := task.Locate(ctx)
		waited = awaitsChecks(&task.Card, &gitboard.Column{Column: column})
		if !waited || err != nil {
			return err
		}
		return r.prepareChecks(ctx, task)
	})
	if !waited || refusal != nil {
		return waited, refusal
	}
	return true, r.rooms.Arrivals.CheckClaimed(ctx, id)
}

// prepareChecks gives the task a worktree with its branch as it was pushed.
func (r *round) prepareChecks(ctx context.Context, task *tasklock.Held) error {
	if _, err := r.rooms.Layout.Checks(); err != nil {
		return err
	}
	if err := markClaimed(task); err != nil {
		return err
	}
	if task.Card.Branch == "" {
		return nil
	}
	_, _, err := r.rooms.Worktrees.Ensure(ctx, r.rooms.Branches.Request(task.Card))
	return err
}
