package agent

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"kangentic/adapters/session"
	"kangentic/hooks/internal/board"
	"kangentic/hooks/internal/records"
	"kangentic/hooks/internal/view"
	"kangentic/schema"
)

// Pause suspends a task's session. No move starts it again until a person resumes it.
func (s *Service) Pause(ctx context.Context, name string) (view.Task, error) {
	task, err := s.Records.SessionTask(ctx, name)
	if err != nil {
		return view.Task{}, err
	}
	if err := s.Caller.Require(schema.MayEdit); err != nil {
		return view.Task{}, err
	}
	unlock, err := s.Locks.Task(task.ID)
	if err != nil {
		return view.Task{}, err
	}
	defer unlock()
	record, err := s.Sessions.Stop(ctx, task.ID, session.StopOptions{Reason: "paused", Paused: true})
	if err != nil && !record.Paused { // pausing twice is no error
		return view.Task{}, s.explainNotLive(task, err)
	}
	return s.Cards.Task(ctx, task.ID)
}

// CancelRetry calls off the automatic retry of a turn that the model's server had no room for.
func (s *Service) CancelRetry(ctx context.Context, name string) (view.Task, error) {
	task, err := s.Records.SessionTask(ctx, name)
	if err != nil {
		return view.Task{}, err
	}
	cancelled, err := s.Sessions.CancelRetry(ctx, task.ID)
	if err != nil {
		return view.Task{}, s.explainNotLive(task, err)
	}
	if !cancelled {
		return view.Task{}, fmt.Errorf("%s is not waiting to retry", task.Summary)
	}
	return s.Cards.Task(ctx, task.ID)
}

// WaitForState returns once a task's session is in one of the states, and fails if it ends in another.
func (s *Service) WaitForState(ctx context.Context, name string, states []schema.SessionState) (view.Task, error) {
	task, err := s.Records.SessionTask(ctx, name)
	if err != nil {
		return view.Task{}, err
	}
	reached := func(record session.Record) bool {
		return slices.Contains(states, record.State) || (view.HasYielded(&record) && slices.Contains(states, schema.SessionIdle))
	}
	if _, err := s.Sessions.Wait(ctx, task.ID, reached); err != nil {
		return view.Task{}, s.explainNotLive(task, err)
	}
	return s.Cards.Task(ctx, task.ID)
}

// Activity records what an agent says it is doing. With no name, the agent is the one that runs this command.
func (s *Service) Activity(ctx context.Context, name string, activity session.Activity, message string) error {
	if len(message) > schema.MaxTextBytes {
		return schema.Invalid.Errorf("message", "the message is over the limit of 1 MiB; shorten it")
	}
	if name == "" {
		name = os.Getenv(session.EnvTaskID)
	}
	if name == "" {
		return fmt.Errorf("%s is not set, so this is not an agent's session; name the task with --task",
			session.EnvTaskID)
	}
	task, err := s.Records.SessionTask(ctx, name)
	if id := schema.TaskID(name); board.IsUnreadable(err) && id.Valid() {
		// The agent will not say it again, and its session needs no board to hear it.
		return s.Sessions.Report(ctx, id, activity, message)
	}
	if err != nil {
		return err
	}
	err = s.Sessions.Report(ctx, task.ID, activity, message)
	return s.explainNotLive(task, err)
}

// explainNotLive turns session.ErrNotLive into what happened to the session, and what to do about it.
// Any other error, or nil, is returned as it is.
func (s *Service) explainNotLive(task records.Task, err error) error {
	if !errors.Is(err, session.ErrNotLive) {
		return err
	}
	record, _, _ := s.Sessions.Latest(task.ID) // finding the task has just read it
	state := "has " + string(record.State)
	if record.State == schema.SessionSuspended {
		state = "is " + string(record.State)
	}
	if record.Reason != "" {
		state += " (" + record.Reason + ")"
	}
	return schema.Errorf("the session of %s %s; %s shows its last screen and %s",
		task.Summary, state, task.Action(schema.OpPeek), task.HowToStart(schema.OpResume, "continues it"))
}
