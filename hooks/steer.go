package hooks

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"kangentic/adapters/session"
	"kangentic/gitboard"
	"kangentic/hooks/internal/automation"
	"kangentic/schema"
)

func (p *Project) messageLog(id schema.TaskID) automation.MessageLog {
	return automation.OpenMessageLog(p.repo.StateDir(), id)
}

func (c caller) sender() automation.Sender {
	return automation.Sender{Actor: c.Actor, Agent: c.Agent, Task: c.Task, Session: c.Session}
}

func checkMessage(text string) error {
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

// Steer hands a message to a task's agent, as it is, and does not wait for a busy one. Each attempt is
// logged with its sender. A refusal or a failure is an error too.
func (p *Project) Steer(ctx context.Context, target SessionRef, text string, when session.Timing) (automation.Message, error) {
	if err := checkMessage(text); err != nil {
		return automation.Message{}, err
	}
	task, record, err := p.sessionAt(ctx, target)
	if err != nil {
		return automation.Message{}, err
	}
	attempt := automation.Message{Task: task.ID, Session: record.ID, From: p.caller.sender(), Text: text}
	attempt.Detail = p.whyNotSteer(record)
	if attempt.Detail != "" {
		attempt.Status = automation.Refused
	}
	log := p.messageLog(task.ID)
	if attempt, err = log.Admit(attempt); err != nil {
		return attempt, err
	}
	if attempt.Status == automation.Queued {
		attempt, err = p.offer(ctx, attempt, text, when)
	}
	if err == nil && (attempt.Status == automation.Refused || attempt.Status == automation.Undelivered) {
		err = fmt.Errorf("%s: the message to %s was not sent, since %s", attempt.Status, task.summary, attempt.Detail)
	}
	return attempt, err
}

func (p *Project) whyNotSteer(record session.Record) string {
	switch {
	case p.ownsTask(record.Task) && p.caller.Session == record.ID:
		return "that is your own session; to leave a note, comment on the task"
	case !record.State.Live():
		return fmt.Sprintf("its session has ended (%s); comment on the task instead", record.State)
	case record.State == schema.SessionWaiting && record.RetryAt.IsZero():
		return fmt.Sprintf("it is at a permission prompt or a question that only a person may answer (%s); try again later, or comment on the task", record.Reason)
	}
	return ""
}

func (p *Project) offer(ctx context.Context, attempt automation.Message, text string, when session.Timing) (automation.Message, error) {
	delivered, err := p.sessions.Offer(ctx, attempt.Task, session.Message{ID: attempt.ID, Text: text, When: when})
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
	return attempt, p.messageLog(attempt.Task).Settle(attempt.ID, attempt.Status, attempt.Detail)
}

// settleMessage is a supervisor's record of how a message ended.
func settleMessage(stateDir string, h session.Happening) error {
	log := automation.OpenMessageLog(stateDir, h.Record.Task)
	if h.Kind == session.Delivered {
		return log.Settle(h.Message, automation.Delivered, "")
	}
	messages, err := log.Read()
	if h.Unsent && slices.ContainsFunc(messages, func(m automation.Message) bool { return m.ID == h.Message && m.Comment != "" }) {
		return err // a comment waits for the session to resume
	}
	return log.Settle(h.Message, automation.Undelivered, h.Problem)
}

// Messages returns what was sent to a task's agents, or with no name to all, oldest first.
func (p *Project) Messages(ctx context.Context, name string) ([]automation.Message, error) {
	ids, err := p.tasksWithSessions(ctx, name)
	all := []automation.Message{}
	for _, id := range ids {
		messages, logErr := p.messageLog(id).Read()
		record, _, recordErr := p.sessions.Latest(id)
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

// tasksWithSessions returns the named task, or with no name all that have had a session here.
func (p *Project) tasksWithSessions(ctx context.Context, name string) (ids []schema.TaskID, err error) {
	if name == "" {
		return p.sessions.Tasks()
	}
	err = p.view(ctx, func(b *gitboard.Board) error {
		task, err := b.FindEvenDeleted(name)
		if err == nil {
			ids = []schema.TaskID{task.ID}
		}
		return err
	})
	return ids, err
}
