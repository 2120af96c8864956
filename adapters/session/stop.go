package session

import (
	"context"
	"errors"
	"syscall"
	"time"

	"kangentic/adapters/session/internal/proc"
	"kangentic/schema"
)

// stopTimeout is how long a supervisor has to end its session before it is killed.
const stopTimeout = 30 * time.Second

// StopOptions says why a session is stopped.
type StopOptions struct {
	Reason string
	Paused bool // a person asked for it
	// HoldSlot keeps the session's place within its Limits for the task's next
	// Start, for a minute or until the calling process ends.
	HoldSlot bool
	// Cause becomes that of the record. CauseWorkflowPaused brings its own Reason, so leave that empty.
	Cause Cause
}

func (o StopOptions) request() request {
	req := request{Op: opStop, Text: o.Reason, Cause: o.Cause, Paused: o.Paused}
	if o.Cause == CauseWorkflowPaused {
		req.Text = reasonWorkflowPaused // an older supervisor stores only this
	}
	return req
}

// Stop suspends a task's session, and returns once its processes have ended.
// A caller that is one of them survives, and from then on disregards SIGHUP,
// SIGTERM and SIGPIPE, by which the loss of its parent would end it.
func (s *Store) Stop(ctx context.Context, task schema.TaskID, options StopOptions) (Record, error) {
	if options.HoldSlot {
		state, _, err := s.files.latest(task)
		if err != nil {
			return Record{}, err
		}
		if err := s.reservations.hold(task, state); err != nil {
			return Record{}, err
		}
	}
	record, err := s.askToStop(ctx, task, options.request())
	if !errors.Is(err, ErrNotLive) {
		return record, err
	}

	// A supervisor that died may have left the agent running.
	if err := s.locks.awaitRelease(ctx, task); err != nil {
		return Record{}, err
	}
	record, swept, err := s.locks.sweep(task)
	if swept || err != nil {
		return record, err
	}
	record, _, err = s.Latest(task)
	if err != nil {
		return Record{}, err
	}
	return record, notLive(task)
}

func (s *Store) askToStop(ctx context.Context, task schema.TaskID, req request) (Record, error) {
	c, err := s.supervisors.dial(ctx, task)
	if err != nil {
		return Record{}, err
	}
	defer c.close()

	supervisorPID, _ := proc.Peer(c.conn.socket) // zero if it cannot be seen
	if processTree(c.state.StartID, supervisorPID, nil).HoldsSelf() {
		proc.OutliveParent()
		ctx = context.WithoutCancel(ctx)
	}
	if supervisorPID > 0 {
		// The open connection shows that the pid is still the supervisor's.
		kill := time.AfterFunc(stopTimeout, func() { proc.Signal(supervisorPID, syscall.SIGKILL) })
		defer kill.Stop()
	}
	answer, err := c.call(ctx, req, nil)
	if answer.Record == nil {
		return Record{}, err
	}
	return *answer.Record, err
}
