package agent

import (
	"context"
	"fmt"
	"strings"
	"unicode/utf8"

	"kangentic/adapters/session"
	"kangentic/hooks/internal/automation"
	"kangentic/hooks/internal/records"
	"kangentic/hooks/internal/view"
	"kangentic/schema"
)

// CheckMessage refuses a text that cannot be sent to an agent.
func CheckMessage(text string) error {
	switch {
	case strings.TrimSpace(text) == "":
		return schema.Invalid.Errorf("message", "the message is empty; write something")
	case len(text) > schema.MaxTextBytes:
		return schema.Invalid.Errorf("message",
			"the message is over the limit of 1 MiB; put it in a file and send the path")
	case !utf8.ValidString(text):
		return schema.Invalid.Errorf("message", "the message is not UTF-8 text; save it as UTF-8")
	}
	return nil
}

// Send submits a message to a task's agent, holding it until the agent can take it. From an agent, it is Steer.
func (s *Service) Send(ctx context.Context, name, text string, when session.Timing) (view.Task, error) {
	if s.Caller.IsAgent() {
		return s.sendAsAgent(ctx, name, text, when)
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
		return view.Task{}, s.explainNotLive(task, err)
	}
	return s.Cards.Task(ctx, task.ID)
}

func (s *Service) sendAsAgent(ctx context.Context, name, text string, when session.Timing) (view.Task, error) {
	sent, err := s.Steer(ctx, records.SessionRef{Task: name}, text, when)
	if err != nil {
		return view.Task{}, err
	}
	if sent.Status == automation.Queued {
		s.Notices.Infof("The message is queued; %s shows when it is delivered.", schema.OpMessages.On(sent.Task))
	}
	return s.Cards.Task(ctx, sent.Task)
}

// Steer hands a message to a task's agent, as it is, and does not wait for a busy one. Each attempt is
// logged with its sender. A refusal or a failure is an error too.
func (s *Service) Steer(
	ctx context.Context, target records.SessionRef, text string, when session.Timing,
) (automation.Message, error) {
	if err := CheckMessage(text); err != nil {
		return automation.Message{}, err
	}
	task, record, err := s.Records.FindSession(ctx, target)
	if err != nil {
		return automation.Message{}, err
	}
	attempt := automation.Message{Task: task.ID, Session: record.ID, From: s.Caller.Sender(), Text: text}
	if reason := s.whyNotSteer(record); reason != "" {
		attempt.Status = automation.Refused
		attempt.Detail = reason
	}
	attempt, err = s.messageLog(task.ID).Admit(attempt, s.Now())
	if err != nil {
		return attempt, err
	}
	if attempt.Status == automation.Queued {
		// The log holds only the start of the text.
		attempt, err = s.offer(ctx, attempt, session.Message{ID: attempt.ID, Text: text, When: when})
		if err != nil {
			return attempt, err
		}
	}
	if attempt.Status == automation.Refused || attempt.Status == automation.Undelivered {
		return attempt, fmt.Errorf("%s: the message to %s was not sent, since %s",
			attempt.Status, task.Summary, attempt.Detail)
	}
	return attempt, nil
}

// whyNotSteer is empty if the caller may send the session a message now.
func (s *Service) whyNotSteer(record session.Record) string {
	switch {
	case s.Caller.OwnsTask(record.Task) && s.Caller.Session == record.ID:
		return "that is your own session; to leave a note, comment on the task"
	case !record.State.Live():
		return fmt.Sprintf("its session has ended (%s); comment on the task instead", record.State)
	case record.State == schema.SessionWaiting && record.RetryAt.IsZero():
		return fmt.Sprintf("it is at a permission prompt or a question that only a person may answer (%s); "+
			"try again later, or comment on the task", record.Reason)
	}
	return ""
}

// offer gives a message to the supervisor, and logs how the attempt ended, if that is known at once.
func (s *Service) offer(
	ctx context.Context, attempt automation.Message, message session.Message,
) (automation.Message, error) {
	delivered, err := s.Sessions.Offer(ctx, attempt.Task, message)
	switch {
	case err != nil && ctx.Err() != nil:
		return attempt, err // the supervisor may have it, and then logs how it ends
	case err != nil:
		attempt.Status = automation.Undelivered
		attempt.Detail = err.Error()
	case delivered:
		attempt.Status = automation.Delivered
	default:
		return attempt, nil // it stays queued
	}
	return attempt, s.messageLog(attempt.Task).Settle(attempt.ID, attempt.Status, attempt.Detail)
}
