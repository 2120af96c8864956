package engine

import (
	"context"
	"errors"
	"time"

	"kangentic/adapters/selfcall"
	"kangentic/adapters/session"
	"kangentic/hooks/internal/automation"
	"kangentic/hooks/internal/board"
	"kangentic/hooks/internal/local"
	"kangentic/hooks/internal/tasklock"
	"kangentic/schema"
)

// An agent that moves or deletes its own card would be stopped before it had the answer. So its command
// records the change and returns, and a detached process does the rest once the agent's turn is over.

const (
	// turnGrace is how long the agent gets to finish its turn.
	turnGrace = 20 * time.Second
	// restGrace is for an agent that is not known to be in a turn.
	restGrace = 2 * time.Second
)

// insideOwnSession reports whether stopping the task's session would stop the caller.
func (s *Service) insideOwnSession(id schema.TaskID) bool {
	if !s.Caller.OwnsTask(id) {
		return false
	}
	record, _, _ := s.Sessions.Latest(id) // stopping it reports any error
	return record.ID == s.Caller.Session && record.State.Live()
}

func (m *move) handOverRest() error {
	rest := automation.Handover{
		From:    m.from.ID,
		Arrival: m.task.Arrival,
		Intent:  m.change.Intent,
		Message: m.change.Message,
	}
	return m.engine.handOver(m.task, rest)
}

func (s *Service) handOver(task *tasklock.Held, rest automation.Handover) error {
	rest.At = s.Now()
	task.Memory.Handover = &rest
	if err := task.Memory.Save(); err != nil {
		return err
	}
	s.Notices.About(schema.AboutSession).Infof(
		"This stops your session when your turn ends, or in %s at the latest. Finish your reply now.", turnGrace)
	return s.Detach(selfcall.Finish{Board: s.Clone.Home, Task: task.ID})
}

// FinishHandover does what a task's own agent left of a move or a delete, if it left anything.
// It may run in several processes at once: the first to get the task's lock does the work.
func (s *Service) FinishHandover(ctx context.Context, id schema.TaskID) error {
	task, err := s.TaskLocks.Take(id)
	if err != nil {
		return err
	}
	defer task.Release()
	rest := task.Memory.Handover
	if rest == nil {
		return nil
	}

	// The agent may run further commands on its task before its turn ends.
	task.Release()
	s.awaitTurnEnd(ctx, id, rest.At)
	if err := ctx.Err(); err != nil {
		return err
	}
	if err := task.Retake(); err != nil {
		return err
	}
	if current := task.Memory.Handover; current == nil || !current.At.Equal(rest.At) {
		return nil // another process has done it, or a later move has replaced it
	}
	if _, err := task.Locate(ctx); board.IsUnreadable(err) {
		return errors.Join(err, s.Pending.Add(local.UnfinishedHandover, id))
	}
	task.Memory.Handover = nil
	if err := task.Memory.Save(); err != nil {
		return err
	}
	err = s.doRest(ctx, task, *rest)
	if err != nil && s.Unattended {
		s.Rows.Alert(ctx, task, err)
	}
	return err
}

func (s *Service) doRest(ctx context.Context, task *tasklock.Held, rest automation.Handover) error {
	_, err := task.Locate(ctx)
	if errors.Is(err, tasklock.ErrMovedOn) {
		return s.windDown(ctx, task.ID, false)
	}
	if err != nil {
		return err
	}
	if task.Arrival != rest.Arrival {
		return nil // the card has moved again, and that move has dealt with its session
	}
	change := Change{Task: task.ID, Kind: handover, Draft: NoEvents, Intent: rest.Intent, Message: rest.Message}
	m := &move{engine: s, task: task, change: change, handedOverFrom: rest.From}
	_, err = m.carryOut(ctx)
	return err
}

func (s *Service) awaitTurnEnd(ctx context.Context, id schema.TaskID, since time.Time) {
	grace := restGrace
	if record, _, _ := s.Sessions.Latest(id); record.State == schema.SessionRunning {
		grace = turnGrace
	}
	ctx, cancel := context.WithTimeout(ctx, since.Add(grace).Sub(s.Now()))
	defer cancel()
	hasEnded := func(r session.Record) bool { return r.State == schema.SessionIdle && r.UpdatedAt.After(since) }
	_, _ = s.Sessions.Wait(ctx, id, hasEnded) // however the wait ends, it is time to stop the session
}
