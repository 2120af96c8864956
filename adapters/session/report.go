package session

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"kangentic/adapters"
	"kangentic/schema"
)

// hookTimeout keeps a stuck supervisor from holding up the agent.
const hookTimeout = 10 * time.Second

// A Releaser answers, in place of a person, an agent that asks to run a command. The zero value releases nothing.
type Releaser struct {
	Decide func(by Record, command string) (released bool, err error)
	Answer io.Writer // the hook's standard output
}

// Hook passes on what an agent's hook was told. The first of args is the
// agent's name. A hook that fires after its session has ended is ignored.
func (s *Store) Hook(
	ctx context.Context, task schema.TaskID, id schema.SessionID, args []string, stdin io.Reader, releaser Releaser,
) error {
	if len(args) == 0 {
		return errors.New("the hook does not name its agent")
	}
	adapter, err := adapters.Installation{Name: schema.AgentName(args[0])}.Adapter()
	if err != nil {
		return err
	}
	event, err := adapter.ReadHook(stdin)
	if err != nil {
		return err
	}
	if event.Kind == "" {
		return nil
	}
	// The supervisor hears nothing of a released command. One that could not be judged goes to the person.
	released, releaseErr := releaser.release(s.files, task, id, event.Command, adapter.Capabilities().Release)
	if released {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, hookTimeout)
	defer cancel()
	_, err = s.supervisors.call(ctx, task, request{Op: opEvent, Session: id, Event: event}, nil)
	if errors.Is(err, ErrNotLive) {
		return releaseErr
	}
	return errors.Join(releaseErr, err)
}

// release prints answer, which lets the agent run a command, if its session is live and Decide agrees.
func (r Releaser) release(files folder, task schema.TaskID, id schema.SessionID, command, answer string) (bool, error) {
	if answer == "" || command == "" || r.Decide == nil {
		return false, nil
	}
	state, _, err := files.latest(task)
	if err != nil {
		return false, err
	}
	if state.ID != id || !state.State.Live() {
		return false, nil
	}
	released, err := r.Decide(state.Record, command)
	if !released {
		return false, err
	}
	if _, err := fmt.Fprintln(r.Answer, answer); err != nil {
		return false, err
	}
	return true, nil
}

// Activity is what an agent reports with `kangentic activity`.
type Activity string

// An agent that has no hooks reports these itself.
const (
	ActivityRunning Activity = "running"
	ActivityWaiting Activity = "waiting" // for a person at its terminal; messages are held
	ActivityDone    Activity = "done"    // the turn is over
	ActivityFailed  Activity = "failed"  // the session is over
)

// ParseActivity reads an activity's name.
func ParseActivity(name string) (Activity, error) {
	switch activity := Activity(name); activity {
	case ActivityRunning, ActivityWaiting, ActivityDone, ActivityFailed:
		return activity, nil
	}
	return "", schema.Invalid.Errorf("", "unknown activity %q; use running, waiting, done or failed", name)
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
	_, err := s.supervisors.call(ctx, task, req, nil)
	return err
}
