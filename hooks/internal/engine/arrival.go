package engine

import (
	"slices"

	"kangentic/adapters/selfcall"
	"kangentic/gitboard"
	"kangentic/hooks/internal/automation"
	"kangentic/hooks/internal/local"
	"kangentic/schema"
)

// The checks and a landing can take minutes, so a move only sets them off. The room arrival does them, in a process
// of its own.

// setsOffArrival reports whether the move brings the card to a column that then checks or lands it by itself.
// A card that a worker has had waits for a worker's claim instead.
func setsOffArrival(m *move) bool {
	arrives := m.changesColumn() && m.change.Kind != Quiet || m.change.Kind == Recheck
	return arrives && (m.to.RunChecks || m.to.AutoLand) && !m.task.Memory.Worker
}

// noteArrival notes the work before the move's event is recorded, so that a later command finds it after a crash.
// Until begin is called, no other command takes it for abandoned. begin leaves it to a process that also finds out
// whether the move was made.
func noteArrival(m *move) (begin func(), err error) {
	if !setsOffArrival(m) {
		return func() {}, nil
	}
	s := m.engine
	unlock, err := s.Locks.RunStarting(m.task.ID)
	if err != nil {
		return nil, err
	}
	if err := s.Pending.Add(local.Arrived, m.task.ID); err != nil {
		unlock()
		return nil, err
	}
	return func() {
		defer unlock()
		if m.isRecorded() {
			s.Notices.Warn(s.Detach(selfcall.Arrive{Board: s.Clone.Home, Task: m.task.ID}))
		}
	}, nil
}

// setbackOf returns the failure or rejection that the next agent should hear of. The board has only a summary of failed
// checks, to which this clone may add their output.
func setbackOf(task *gitboard.Task, memory *automation.Memory) *schema.Event {
	setback := task.Setback()
	if setback == nil || setback.Run == "" || setback.Run != memory.FailedChecks.Run {
		return setback
	}
	full := *setback
	full.Text = memory.FailedChecks.Report
	return &full
}

// happenedSince reports whether an event of the task came after another.
func happenedSince(task *gitboard.Task, event *schema.Event, since schema.EventID) bool {
	indexOf := func(id schema.EventID) int {
		return slices.IndexFunc(task.Events, func(e schema.Event) bool { return e.ID == id })
	}
	return event != nil && indexOf(event.ID) > indexOf(since)
}
