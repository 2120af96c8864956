package advance

import (
	"context"
	"errors"

	"kangentic/adapters/session"
	"kangentic/gitboard"
	"kangentic/hooks/internal/board"
	"kangentic/hooks/internal/engine"
	"kangentic/hooks/internal/local"
	"kangentic/hooks/internal/tasklock"
	"kangentic/hooks/internal/transition"
	"kangentic/hooks/internal/view"
	"kangentic/schema"
)

// moveWaiting lets the cards that wait go, in the order in which they began to wait.
func (s *Service) moveWaiting(ctx context.Context) error {
	var line []schema.TaskID
	err := s.Board.View(ctx, func(b *gitboard.Board) error {
		line = s.Waits.InLine(b)
		return nil
	})
	if err != nil {
		return err
	}
	var failures []error
	for _, id := range line {
		err := s.TaskLocks.With(id, func(task *tasklock.Held) error { return s.Proceed(ctx, task) })
		failures = append(failures, err)
	}
	if len(line) > 0 {
		failures = append(failures, s.clearJams(ctx))
	}
	return errors.Join(failures...)
}

// Proceed makes the move that a card is heading for, if it can be made now. Otherwise the move stays pending.
func (s *Service) Proceed(ctx context.Context, task *tasklock.Held) error {
	_, err := task.Locate(ctx)
	if errors.Is(err, tasklock.ErrMovedOn) {
		return s.dropPending(task)
	}
	if err != nil {
		return err
	}
	if !task.Card.IsHeading() {
		return s.dropPending(task)
	}
	holds, err := s.Waits.HeldBack(ctx, task.Card)
	if err != nil {
		return err
	}
	if len(holds) > 0 {
		return s.freeSlot(ctx, task, holds[0])
	}
	heading := task.Card.Heading
	change := engine.Change{Task: task.ID, Kind: engine.Decided, Draft: func(d *gitboard.Draft) error {
		return d.Move(task.ID, d.Columns.Of(heading), gitboard.Place{})
	}}
	return s.makeMove(ctx, task, change)
}

func (s *Service) makeMove(ctx context.Context, task *tasklock.Held, change engine.Change) error {
	arrivalBefore := task.Arrival
	_, moveErr := s.Engine.MoveHeld(ctx, task, change)

	// What is left to do depends on where the card is now, whether or not the move failed.
	_, err := task.Locate(ctx)
	if errors.Is(err, tasklock.ErrMovedOn) {
		return s.dropPending(task)
	}
	if err != nil {
		return errors.Join(moveErr, err)
	}
	if moveErr == nil {
		if task.Card.IsHeading() {
			return nil // a row of the move has sent the card further, and that move is pending
		}
		return s.dropPending(task)
	}
	if full, isFull := errors.AsType[gitboard.FullError](moveErr); isFull {
		return s.freeSlot(ctx, task, view.Wait{Kind: view.WaitColumnFull, Column: full.Column.Name})
	}
	if task.Arrival == arrivalBefore && board.IsUnreadable(moveErr) {
		return moveErr // nothing is wrong with the card, so its move stays pending
	}

	// The card goes on and is blocked there, so that a retry runs what could not start and not what has finished.
	if task.Arrival == arrivalBefore && !errors.Is(moveErr, engine.ErrChain) {
		change.Intent = transition.NoSpawn
		_, _ = s.Engine.MoveHeld(ctx, task, change) // if this fails too, the card is blocked where it is
	}
	blockErr := s.Block.Card(ctx, task.ID, func(card gitboard.Card) string {
		if card.Run.State == gitboard.Blocked {
			return ""
		}
		return moveErr.Error()
	})
	if blockErr != nil {
		return blockErr // nobody has been told, so the move stays pending
	}
	return s.dropPending(task)
}

func (s *Service) dropPending(task *tasklock.Held) error {
	return s.Pending.Remove(local.PendingMove, task.ID)
}

// freeSlot stops an agent whose run is over, so that it takes no place in the queue while its card waits to leave.
func (s *Service) freeSlot(ctx context.Context, task *tasklock.Held, wait view.Wait) error {
	if task.Card.Run.State != gitboard.Finished {
		return nil
	}
	return s.Release.StopSession(ctx, task.ID, session.StopOptions{Reason: "its card waits for " + wait.String()})
}
