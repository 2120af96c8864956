package rows

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"kangentic/adapters/session"
	"kangentic/hooks/internal/automation"
	"kangentic/hooks/internal/tasklock"
	"kangentic/schema"
)

// HeldForNextStart is what the run log says of a held message.
const HeldForNextStart = "the message is held until the task's agent next starts"

// Message returns what a message row says to the agent. The message has the run's id, so that its delivery is logged.
func (a Admitted) Message(row schema.Automation) session.Message {
	message := session.Message{
		ID:   session.MessageID(a.Run.ID),
		Text: a.Occasion.Variables.Text(row.Message),
		When: session.Now,
	}
	if row.Mode == schema.MessageDeferred {
		message.When = session.WhenIdle
	}
	return message
}

func (s *Service) sendMessage(ctx context.Context, j job) (outcome, error) {
	message := j.Message(j.row)
	if strings.TrimSpace(message.Text) == "" {
		return outcome{failure: errors.New("its message is empty")}, nil
	}
	result := outcome{loggedElsewhere: true}
	if j.holdMessage {
		s.Hold(j.task, automation.HeldMessage{Run: j.Run.ID, Text: message.Text})
		return result, nil
	}
	// An agent that moves its own card cannot answer until that command has returned.
	if !j.awaitAnswer || s.Caller.IsAgent() {
		result.failure = s.Enqueue(ctx, j.task, message)
		return result, nil
	}
	err := j.task.WhileUnlocked(ctx, func() {
		result.failure = s.sendAndAwaitAnswer(ctx, j, message)
	})
	return result, err
}

func (s *Service) sendAndAwaitAnswer(ctx context.Context, j job, message session.Message) error {
	held := func(reason string) {
		s.Notices.Infof("Holding the message of %q for up to a minute: %s.", j.row.Name, reason)
	}
	err := s.Sessions.Send(ctx, j.task.ID, message.Text, message.When, held)
	if err != nil && ctx.Err() != nil {
		return fmt.Errorf("the agent did not take its message: %w", context.Cause(ctx))
	}
	if err != nil {
		return err
	}
	s.LogOutcome(j.Run.ID, automation.Succeeded, "delivered")
	hasAnswered := func(r session.Record) bool { return r.State != schema.SessionRunning }
	_, _ = s.Sessions.Wait(ctx, j.task.ID, hasAnswered) // the agent has the message, however the wait ends
	return nil
}

// Enqueue gives a run's message to the task's supervisor, which logs how it ends.
// From then on, the turn that counts is the one that answers this message.
func (s *Service) Enqueue(ctx context.Context, task *tasklock.Held, message session.Message) error {
	s.LogOutcome(automation.RunID(message.ID), automation.Pending, "the agent has not taken the message yet")
	before := s.Now()
	if err := s.Sessions.Enqueue(ctx, task.ID, message); err != nil {
		return err
	}
	task.Memory.Given = append(task.Memory.Given, automation.HeldMessage{Run: automation.RunID(message.ID), Text: message.Text})
	task.Memory.Visit.Since = before
	task.Scene.ToldAgent = true
	return nil
}

// Hold keeps a message for the task's next session.
func (s *Service) Hold(task *tasklock.Held, message automation.HeldMessage) {
	task.Memory.Held = append(task.Memory.Held, message)
	s.LogOutcome(message.Run, automation.Pending, HeldForNextStart)
}
