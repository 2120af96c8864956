package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"syscall"
	"time"

	"kangentic/adapters"
	"kangentic/adapters/session/internal/proc"
	"kangentic/schema"
)

const (
	// stopTimeout is how long a supervisor has to end its session before it is killed.
	stopTimeout = 30 * time.Second
	// hookTimeout keeps a stuck supervisor from holding up the agent.
	hookTimeout = 10 * time.Second
)

// A Releaser answers, in place of a person, an agent that asks to run a command. The zero value releases nothing.
type Releaser struct {
	Decide func(by Record, command string) (released bool, err error)
	Answer io.Writer // the hook's standard output
}

// Hook passes on what an agent's hook was told. The first of args is the
// agent's name. A hook that fires after its session has ended is ignored.
func (s *Store) Hook(ctx context.Context, task schema.TaskID, id schema.SessionID, args []string, stdin io.Reader, releaser Releaser) error {
	if len(args) == 0 {
		return errors.New("the hook does not name its agent")
	}
	adapter, err := adapters.Installation{Name: schema.AgentName(args[0])}.Adapter()
	if err != nil {
		return err
	}
	event, err := adapter.ReadHook(stdin)
	if err != nil || event.Kind == "" {
		return err
	}
	// The supervisor hears nothing of a released command. One that could not be judged goes to the person.
	released, releaseErr := s.offerCommand(task, id, adapter.Capabilities().Release, event.Command, releaser)
	if released {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, hookTimeout)
	defer cancel()
	if _, err := s.call(ctx, task, request{Op: opEvent, Session: id, Event: event}, nil); !errors.Is(err, ErrNotLive) {
		return errors.Join(releaseErr, err)
	}
	return releaseErr
}

func (s *Store) offerCommand(task schema.TaskID, id schema.SessionID, answer, command string, releaser Releaser) (released bool, err error) {
	if answer == "" || command == "" || releaser.Decide == nil {
		return false, nil
	}
	record, _, err := s.Latest(task)
	if err != nil || record.ID != id || !record.State.Live() {
		return false, err
	}
	released, err = releaser.Decide(record, command)
	if !released {
		return false, err
	}
	_, err = fmt.Fprintln(releaser.Answer, answer)
	return err == nil, err
}

// Report records what a task's agent says it is doing. The message is the final
// reply with ActivityDone, the reason with ActivityWaiting and ActivityFailed,
// and the latest message with ActivityRunning.
func (s *Store) Report(ctx context.Context, task schema.TaskID, activity Activity, message string) error {
	if _, err := ParseActivity(string(activity)); err != nil {
		return err
	}
	if err := checkLength(message); err != nil {
		return err
	}
	req := request{Op: opEvent, Event: adapters.Event{Text: message}}
	switch activity {
	case ActivityRunning:
		req.Event.Kind = adapters.EventWorking
	case ActivityWaiting:
		req.Event.Kind = adapters.EventAsking
	case ActivityDone:
		req.Event.Kind = adapters.EventAnswered
	case ActivityFailed:
		req = request{Op: opFail, Text: message}
	}
	_, err := s.call(ctx, task, req, nil)
	return err
}

// Peek returns a task's screen as plain text; for a session that has ended, its last screen.
func (s *Store) Peek(ctx context.Context, task schema.TaskID) (string, error) {
	answer, err := s.call(ctx, task, request{Op: opPeek}, nil)
	if !errors.Is(err, ErrNotLive) {
		return answer.Text, err
	}
	state, found, loadErr := s.latest(task)
	if !found {
		return "", cmp.Or(loadErr, err)
	}
	screen, err := os.ReadFile(s.screenPath(task, state.ID))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("read the last screen: %w", err)
	}
	return string(screen), nil
}

// Mirror calls show with what Peek would return, now and at each change, until ctx or the agent ends.
func (s *Store) Mirror(ctx context.Context, task schema.TaskID, show func(screen string)) error {
	last, err := s.call(ctx, task, request{Op: opMirror}, func(frame reply) bool {
		show(frame.Text)
		return true
	})
	if errors.Is(err, ErrNotLive) {
		last.Text, err = s.Peek(ctx, task)
	}
	if err == nil {
		show(last.Text)
	}
	return err
}

// Wait returns a task's record as soon as it satisfies until. If the session
// ends first, it returns the last record and ErrNotLive.
func (s *Store) Wait(ctx context.Context, task schema.TaskID, until func(Record) bool) (Record, error) {
	var seen Record
	last, err := s.call(ctx, task, request{Op: opWatch}, func(change reply) bool {
		seen = *change.Record
		return !until(seen)
	})
	if last.Final && last.Record != nil {
		seen = *last.Record
	} else if errors.Is(err, ErrNotLive) {
		state, found, loadErr := s.latest(task)
		if !found {
			return Record{}, cmp.Or(loadErr, err)
		}
		seen = state.Record
		if seen.State.Live() {
			seen = orphaned(seen) // as the next Sweep will record it
		}
	}
	if errors.Is(err, ErrNotLive) && until(seen) {
		return seen, nil
	}
	return seen, err
}

// StopOptions says why a session is stopped.
type StopOptions struct {
	Reason string
	// Cause becomes that of the record. CauseWorkflowPaused brings its own Reason, so leave that empty.
	Cause  Cause
	Paused bool // a person asked for it
	// HoldSlot keeps the session's place within its Limits for the task's next
	// Start, for a minute or until the calling process ends.
	HoldSlot bool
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
		if err := s.reserve(task); err != nil {
			return Record{}, err
		}
	}
	record, err := s.askToStop(ctx, task, options.request())
	if !errors.Is(err, ErrNotLive) {
		return record, err
	}
	// A supervisor that died may have left the agent running.
	if err := s.awaitRelease(ctx, task); err != nil {
		return Record{}, err
	}
	record, swept, sweepErr := s.sweepTask(task)
	if swept || sweepErr != nil {
		return record, sweepErr
	}
	record, _, loadErr := s.Latest(task)
	return record, cmp.Or(loadErr, err)
}

func (s *Store) askToStop(ctx context.Context, task schema.TaskID, req request) (Record, error) {
	c, err := s.dial(ctx, task)
	if err != nil {
		return Record{}, err
	}
	defer func() { _ = c.Close() }()

	supervisor, _ := proc.Peer(c.UnixConn)
	if processTree(c.state.Life, supervisor, nil).HoldsSelf() {
		proc.OutliveParent()
		ctx = context.WithoutCancel(ctx)
	}
	if supervisor > 0 {
		// The open connection shows that the pid is still the supervisor's.
		defer time.AfterFunc(stopTimeout, func() { proc.Signal(supervisor, syscall.SIGKILL) }).Stop()
	}
	answer, err := c.call(ctx, req, nil)
	if answer.Record == nil {
		return Record{}, err
	}
	return *answer.Record, err
}
