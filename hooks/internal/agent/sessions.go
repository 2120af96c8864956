package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"kangentic/adapters/session"
	"kangentic/hooks/internal/automation"
	"kangentic/hooks/internal/records"
	"kangentic/hooks/internal/view"
	"kangentic/schema"
)

// explain turns ErrNotLive into what happened to the session, and the way out.
func (s *Service) explain(task records.Task, err error) error {
	if !errors.Is(err, session.ErrNotLive) {
		return err
	}
	record, _, _ := s.Sessions.Latest(task.ID) // sessionTask has read it
	state := "is " + string(record.State)
	if record.State != schema.SessionSuspended {
		state = "has " + string(record.State)
	}
	if record.Reason != "" {
		state += " (" + record.Reason + ")"
	}
	return fmt.Errorf("the session of %s %s; `kangentic peek %s` shows its last screen and %s",
		task.Summary, state, task.Short, task.WayOn("resume", "continues it"))
}

// Pause suspends a task's session. No move starts it again until a person resumes it.
func (s *Service) Pause(ctx context.Context, name string) (view.Task, error) {
	task, err := s.Records.SessionTask(ctx, name)
	if err = cmp.Or(err, s.Caller.Require(schema.MayEdit)); err != nil {
		return view.Task{}, err
	}
	unlock, err := s.Locks.Task(task.ID)
	if err != nil {
		return view.Task{}, err
	}
	defer unlock()
	if record, err := s.Sessions.Stop(ctx, task.ID, session.StopOptions{Reason: "paused", Paused: true}); err != nil && !record.Paused {
		return view.Task{}, s.explain(task, err)
	}
	return s.Cards.Task(ctx, task.ID)
}

// Send submits a message to a task's agent, holding it until the agent can take it. From an agent, it is Steer.
func (s *Service) Send(ctx context.Context, name, text string, when session.Timing) (view.Task, error) {
	if s.Caller.Actor == schema.ActorAgent {
		sent, err := s.Steer(ctx, records.SessionRef{Task: name}, text, when)
		if err != nil {
			return view.Task{}, err
		} else if sent.Status == automation.Queued {
			s.Notices.Infof("The message is queued; `kangentic messages %s` shows when it is delivered.", sent.Task)
		}
		return s.Cards.Task(ctx, sent.Task)
	}
	if err := CheckMessage(text); err != nil {
		return view.Task{}, err
	}
	task, err := s.Records.SessionTask(ctx, name)
	if err != nil {
		return view.Task{}, err
	}
	held := func(reason string) { s.Notices.Infof("Holding the message: %s.", reason) }
	if err := s.Sessions.Send(ctx, task.ID, text, when, held); err != nil {
		return view.Task{}, s.explain(task, err)
	}
	return s.Cards.Task(ctx, task.ID)
}

// CancelRetry calls off the automatic retry of a turn that the model's server had no room for.
func (s *Service) CancelRetry(ctx context.Context, name string) (view.Task, error) {
	task, err := s.Records.SessionTask(ctx, name)
	if err != nil {
		return view.Task{}, err
	}
	if cancelled, err := s.Sessions.CancelRetry(ctx, task.ID); err != nil {
		return view.Task{}, s.explain(task, err)
	} else if !cancelled {
		return view.Task{}, fmt.Errorf("%s is not waiting to retry", task.Summary)
	}
	return s.Cards.Task(ctx, task.ID)
}

// Peek returns the text on a task's terminal.
func (s *Service) Peek(ctx context.Context, name string) (string, error) {
	task, err := s.Records.SessionTask(ctx, name)
	if err != nil {
		return "", err
	}
	screen, err := s.Sessions.Peek(ctx, task.ID)
	return screen, s.explain(task, err)
}

// Mirror calls show with the text on a task's terminal, now and at each change, until ctx or the agent ends.
func (s *Service) Mirror(ctx context.Context, name string, show func(screen string)) error {
	task, err := s.Records.SessionTask(ctx, name)
	if err != nil {
		return err
	}
	return s.explain(task, s.Sessions.Mirror(ctx, task.ID, show))
}

// Attach connects a terminal to a task's agent until the person detaches or the session ends.
func (s *Service) Attach(ctx context.Context, name string, in *os.File, out io.Writer) (detached bool, err error) {
	task, err := s.Records.SessionTask(ctx, name)
	if err != nil {
		return false, err
	}
	detached, err = s.Sessions.Attach(ctx, task.ID, in, out)
	return detached, s.explain(task, err)
}

// WaitForState returns once a task's session is in one of the states, and fails if it ends in another.
func (s *Service) WaitForState(ctx context.Context, name string, states []schema.SessionState) (view.Task, error) {
	task, err := s.Records.SessionTask(ctx, name)
	if err != nil {
		return view.Task{}, err
	}
	if _, err := s.Sessions.Wait(ctx, task.ID, func(r session.Record) bool { return slices.Contains(states, r.State) }); err != nil {
		return view.Task{}, s.explain(task, err)
	}
	return s.Cards.Task(ctx, task.ID)
}

// Activity records what an agent says it is doing. With no name, the agent is the one that runs this command.
func (s *Service) Activity(ctx context.Context, name string, activity session.Activity, message string) error {
	if len(message) > schema.MaxTextBytes {
		return errors.New("the message is over the limit of 1 MiB; shorten it")
	}
	if name == "" {
		name = os.Getenv(session.EnvTaskID)
		if name == "" {
			return fmt.Errorf("%s is not set, so this is not an agent's session; name the task with --task", session.EnvTaskID)
		}
	}
	task, err := s.Records.SessionTask(ctx, name)
	if err != nil {
		return err
	}
	return s.explain(task, s.Sessions.Report(ctx, task.ID, activity, message))
}
