// Package recovery tidies up after a crash: it ends the sessions and processes whose supervisor has died, and blocks
// the cards whose run has nothing left that could end it.
package recovery

import (
	"context"
	"errors"

	"kangentic/adapters/session"
	"kangentic/gitboard"
	"kangentic/hooks/internal/inbox"
	"kangentic/hooks/internal/local"
	"kangentic/hooks/internal/notify"
	"kangentic/hooks/internal/records"
	"kangentic/schema"
)

// Service recovers a clone. That is no deed of the command's caller, so its own caller is always an automation.
type Service struct {
	Block     Block
	Board     Board
	Processes Processes
	Sessions  Sessions

	Clone   local.Clone
	Detach  local.Detach
	Locks   local.Locks
	Notices notify.Sink
	Pending local.Pending
}

// Recover only warns of a failure: a stuck session must not keep anyone from the board.
func (s *Service) Recover(ctx context.Context) {
	s.RecoverSessions(ctx)
	s.Processes.Sweep(ctx)
}

// RecoverSessions is the part of Recover that deals with agents and their runs.
func (s *Service) RecoverSessions(ctx context.Context) {
	dead, err := s.Sessions.Sweep()
	failures := []error{err}
	for _, record := range dead {
		failures = append(failures, records.WritePointer(ctx, s.Clone.Home.Clone, record))
		failures = append(failures, inbox.NoteInterruption(s.Clone.Home, record))
	}
	pending := s.Pending.All()
	for _, id := range pending[local.OpenRun] {
		failures = append(failures, s.recoverRun(ctx, id))
	}
	failures = append(failures, s.restartDelayed(ctx, pending))
	failures = append(failures, s.restartArrivals(ctx, pending[local.Arrived]))
	s.Notices.Warn(errors.Join(failures...))
}

// recoverRun blocks a card whose run has no session, no command that is starting one, and no turn end to be handled.
func (s *Service) recoverRun(ctx context.Context, id schema.TaskID) error {
	// Most runs are alive, and are spared the lock.
	_, alive, err := s.lastSession(ctx, id)
	if err != nil || alive {
		return err
	}
	unlock, locked, err := s.Locks.TryRunCheck(id)
	if !locked {
		return err
	}
	defer unlock()
	// A command may have started the session just before it gave up the lock.
	record, alive, err := s.lastSession(ctx, id)
	if err != nil || alive {
		return err
	}
	turnEnds := local.Reactions{Home: s.Clone.Home, Task: id, Lane: local.TurnLane, Detach: s.Detach}
	busy, err := turnEnds.Busy()
	if err != nil || busy {
		return err
	}
	if err := s.Block.DeadRun(ctx, id, record); err != nil {
		return err
	}
	return s.Pending.Remove(local.OpenRun, id)
}

// lastSession returns a task's latest session, and whether that keeps the task's run alive. The agent of the column
// before does not: a command can die after it has opened a run, and before it has stopped that agent.
func (s *Service) lastSession(ctx context.Context, id schema.TaskID) (record session.Record, alive bool, err error) {
	record, _, err = s.Sessions.Latest(id)
	if err != nil || !record.State.Live() {
		return record, false, err
	}
	err = s.Board.View(ctx, func(b *gitboard.Board) error {
		card, _ := b.Card(id)
		hasOpenRun := card.Run.State == gitboard.Running && card.Run.Clone == s.Clone.ID
		alive = !hasOpenRun || card.Run.ID == record.Run
		return nil
	})
	return record, alive, err
}
