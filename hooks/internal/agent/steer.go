package agent

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"kangentic/adapters/session"
	"kangentic/gitboard/home"
	"kangentic/hooks/internal/automation"
	"kangentic/hooks/internal/records"
	"kangentic/schema"
)

func CheckMessage(text string) error {
	switch {
	case strings.TrimSpace(text) == "":
		return schema.Invalid.Errorf("message", "the message is empty; write something")
	case len(text) > schema.MaxTextBytes:
		return schema.Invalid.Errorf("message", "the message is over the limit of 1 MiB; put it in a file and send the path")
	case !utf8.ValidString(text):
		return schema.Invalid.Errorf("message", "the message is not UTF-8 text; save it as UTF-8")
	}
	return nil
}

func (s *Service) messageLog(id schema.TaskID) automation.MessageLog {
	return automation.OpenMessageLog(s.Clone.Home, id)
}

// Steer hands a message to a task's agent, as it is, and does not wait for a busy one. Each attempt is
// logged with its sender. A refusal or a failure is an error too.
func (s *Service) Steer(ctx context.Context, target records.SessionRef, text string, when session.Timing) (automation.Message, error) {
	if err := CheckMessage(text); err != nil {
		return automation.Message{}, err
	}
	task, record, err := s.Records.SessionAt(ctx, target)
	if err != nil {
		return automation.Message{}, err
	}
	attempt := automation.Message{Task: task.ID, Session: record.ID, From: s.Caller.Sender(), Text: text}
	attempt.Detail = s.whyNotSteer(record)
	if attempt.Detail != "" {
		attempt.Status = automation.Refused
	}
	log := s.messageLog(task.ID)
	if attempt, err = log.Admit(attempt); err != nil {
		return attempt, err
	}
	if attempt.Status == automation.Queued {
		attempt, err = s.offer(ctx, attempt, text, when)
	}
	if err == nil && (attempt.Status == automation.Refused || attempt.Status == automation.Undelivered) {
		err = fmt.Errorf("%s: the message to %s was not sent, since %s", attempt.Status, task.Summary, attempt.Detail)
	}
	return attempt, err
}

func (s *Service) whyNotSteer(record session.Record) string {
	switch {
	case s.Caller.OwnsTask(record.Task) && s.Caller.Session == record.ID:
		return "that is your own session; to leave a note, comment on the task"
	case !record.State.Live():
		return fmt.Sprintf("its session has ended (%s); comment on the task instead", record.State)
	case record.State == schema.SessionWaiting && record.RetryAt.IsZero():
		return fmt.Sprintf("it is at a permission prompt or a question that only a person may answer (%s); try again later, or comment on the task", record.Reason)
	}
	return ""
}

func (s *Service) offer(ctx context.Context, attempt automation.Message, text string, when session.Timing) (automation.Message, error) {
	delivered, err := s.Sessions.Offer(ctx, attempt.Task, session.Message{ID: attempt.ID, Text: text, When: when})
	switch {
	case err != nil && ctx.Err() != nil:
		return attempt, err // the supervisor may have it, and then logs how it ends
	case err != nil:
		attempt.Status = automation.Undelivered
		attempt.Detail = err.Error()
	case delivered:
		attempt.Status = automation.Delivered
	default:
		return attempt, nil
	}
	return attempt, s.messageLog(attempt.Task).Settle(attempt.ID, attempt.Status, attempt.Detail)
}

// Messages returns what was sent to a task's agents, or with no name to all, oldest first.
func (s *Service) Messages(ctx context.Context, name string) ([]automation.Message, error) {
	ids, err := s.Records.TasksWithSessions(ctx, name)
	all := []automation.Message{}
	for _, id := range ids {
		messages, logErr := s.messageLog(id).Read()
		record, _, recordErr := s.Sessions.Latest(id)
		if err := errors.Join(logErr, recordErr); err != nil {
			return nil, err
		}
		for _, m := range messages {
			if m.Status == automation.Queued && m.Comment == "" && (record.ID != m.Session || !record.State.Live()) {
				m.Status = automation.Undelivered
				m.Detail = "the session ended first" // its supervisor was killed
			}
			all = append(all, m)
		}
	}
	slices.SortStableFunc(all, func(a, b automation.Message) int { return a.At.Compare(b.At) })
	return all, err
}

// SettleMessage is a supervisor's record of how a message ended.
func SettleMessage(board home.Board, h session.Happening) error {
	log := automation.OpenMessageLog(board, h.Record.Task)
	if h.Kind == session.Delivered {
		return log.Settle(h.Message, automation.Delivered, "")
	}
	messages, err := log.Read()
	if h.Unsent && slices.ContainsFunc(messages, func(m automation.Message) bool { return m.ID == h.Message && m.Comment != "" }) {
		return err // a comment waits for the session to resume
	}
	return log.Settle(h.Message, automation.Undelivered, h.Problem)
}
