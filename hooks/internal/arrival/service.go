// Package arrival does what a column with runChecks, land or autoLand does to a card. It acts by itself only on a move
// that this clone has made, never on one that a pull brings.
package arrival

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"kangentic/gitboard"
	"kangentic/gitboard/layout"
	"kangentic/gitboard/repo"
	"kangentic/hooks/internal/automation"
	"kangentic/hooks/internal/board"
	"kangentic/hooks/internal/checkstate"
	"kangentic/hooks/internal/local"
	"kangentic/hooks/internal/tasklock"
	"kangentic/schema"
)

// Service sees to cards that have arrived. It acts as an automation, whoever moved them.
type Service struct {
	Advance   Advance
	Block     Block
	Board     Board
	Checks    Checks
	Engine    Engine
	Inbox     Inbox
	Land      Land
	Rules     Rules
	TaskLocks TaskLocks

	Clone   local.Clone
	Layout  *layout.State
	Pending local.Pending
	Repo    *repo.Repo
	States  checkstate.Store
}

// visit is a card's stay in a column that checks or lands.
type visit struct {
	card   gitboard.Card
	column schema.Column
	// arrival is the event that put it there.
	arrival schema.Event
	// mover is who made that move, or set off the automatic moves that ended with it.
	mover schema.Actor
	// byWorker is true if a worker has claimed the card.
	byWorker bool
	// awaitsPick is true of an attempt that is not the picked one.
	awaitsPick bool
}

// maxStarts keeps a check that kills its own process from being started for ever.
const maxStarts = 3

// Finish does what a task's pending arrival calls for, unless the card leaves first. The caller holds the task's lock
// for arrivals. lookout must be of another open project, since it is used meanwhile.
func (s *Service) Finish(ctx context.Context, id schema.TaskID, lookout Lookout) error {
	// An agent that moved its own card may write until its session is stopped.
	if err := s.Engine.FinishHandover(ctx, id); board.IsUnreadable(err) {
		return err
	}
	v, err := s.takeUp(ctx, id)
	if v == nil || err != nil {
		return err
	}
	staying, stop := whileStaying(ctx, lookout, v)
	err = s.serve(staying, v)
	hasLeft := staying.Err() != nil
	stop()
	if ctx.Err() != nil || board.IsUnreadable(err) {
		return err // it stays pending, for the next command
	}
	if hasLeft {
		err = nil
	}
	return s.settle(ctx, v, err)
}

// takeUp returns nil if there is nothing to do, as after a move that failed.
func (s *Service) takeUp(ctx context.Context, id schema.TaskID) (*visit, error) {
	task, err := s.TaskLocks.Take(id)
	if err != nil {
		return nil, err
	}
	defer task.Release()
	if !slices.Contains(s.Pending.All()[local.Arrived], id) {
		return nil, nil
	}
	v, err := s.visitOf(ctx, id)
	if err != nil {
		return nil, err
	}
	if !s.isDue(v) {
		return nil, s.Pending.Remove(local.Arrived, id)
	}
	return v, nil
}

func (s *Service) isDue(v *visit) bool {
	if v == nil || v.card.Run.State != "" || v.card.IsHeading() {
		return false
	}
	return v.arrival.Clone == s.Clone.ID && (v.column.RunChecks || v.column.AutoLand)
}

// visitOf returns nil for a task that has left the board.
func (s *Service) visitOf(ctx context.Context, id schema.TaskID) (*visit, error) {
	var found *visit
	err := s.Board.View(ctx, func(b *gitboard.Board) error {
		found = nil
		task := b.Task(id)
		if task.Arrival() == "" {
			return nil
		}
		at := slices.IndexFunc(task.Events, func(e schema.Event) bool { return e.ID == task.Arrival() })
		found = &visit{card: task.Card, column: b.Columns.Of(task.Column).Column, arrival: task.Events[at]}
		found.awaitsPick = gitboard.AwaitsPick(b, &task.Card)
		found.mover = moverOf(b, task)
		return nil
	})
	return found, err
}

// whileStaying returns a context that ends when the card leaves its column. Landing takes the card to Done itself,
// and must then go on.
func whileStaying(ctx context.Context, lookout Lookout, v *visit) (staying context.Context, stop func()) {
	staying, cancel := context.WithCancel(ctx)
	hasLeft := func(b *gitboard.Board) (bool, error) { //nolint:unparam // Await takes this signature
		task := b.Task(v.card.ID)
		if task.Arrival() == "" {
			return true, nil
		}
		isLanded := task.Column.Role == schema.RoleDone && task.Work.Landing.Commit != "" && v.column.AutoLand
		return task.Arrival() != v.arrival.ID && !isLanded, nil
	}
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		if lookout.Await(staying, hasLeft) == nil {
			cancel()
		}
	}()
	return staying, func() {
		cancel()
		<-ended
	}
}

// serve returns why the column could not do all that it would.
func (s *Service) serve(ctx context.Context, v *visit) error {
	state := s.States.Arrival(v.card.ID, v.arrival.ID)
	state.Starts++
	if state.Starts > maxStarts {
		return fmt.Errorf("the process that saw to it was killed %d times, so it is not started again", maxStarts)
	}
	if err := s.States.SaveArrival(v.card.ID, state); err != nil {
		return err
	}
	if v.column.RunChecks {
		passed, err := s.check(ctx, v)
		if !passed || err != nil {
			return err
		}
	}
	if v.column.AutoLand {
		return s.landByItself(ctx, v)
	}
	return nil
}

// settle ends the pending work, and tells the person if the card is held up.
func (s *Service) settle(ctx context.Context, v *visit, held error) error {
	id := v.card.ID
	return s.TaskLocks.With(id, func(*tasklock.Held) error {
		now, err := s.visitOf(ctx, id)
		if err != nil {
			return err
		}
		stays := now != nil && now.arrival.ID == v.arrival.ID
		if !stays && s.isDue(now) {
			return nil // what is pending is the next arrival, which has a process of its own
		}
		state := checkstate.Arrival{Event: v.arrival.ID}
		var tellErr error
		if held != nil && !errors.Is(held, tasklock.ErrMovedOn) {
			state.Held = held.Error()
			stopped, _ := errors.AsType[notLandedError](held)
			state.Uncommitted = stopped.uncommitted
			body := fmt.Sprintf("stays in %s: %v", v.column.Name, held)
			if stays {
				tellErr = s.Inbox.Raise(ctx, id, automation.CauseHeld, v.card.Title, body)
			}
		}
		// Live boards follow the saved file, so it is written again once the work no longer shows as pending.
		saveErr := s.States.SaveArrival(id, state)
		removeErr := s.Pending.Remove(local.Arrived, id)
		return errors.Join(tellErr, saveErr, removeErr, s.States.SaveArrival(id, state))
	})
}
