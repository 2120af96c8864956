package agent

import (
	"context"
	"slices"

	"kangentic/adapters/session"
	"kangentic/gitboard/home"
	"kangentic/hooks/internal/automation"
	"kangentic/schema"
)

func (s *Service) messageLog(id schema.TaskID) automation.MessageLog {
	return automation.OpenMessageLog(s.Clone.Home, id)
}

// Messages returns what was sent to a task's agents, or with no name to all, oldest first.
func (s *Service) Messages(ctx context.Context, name string) ([]automation.Message, error) {
	ids, err := s.Records.TasksWithSessions(ctx, name)
	if err != nil {
		return nil, err
	}
	all := []automation.Message{}
	for _, id := range ids {
		messages, err := s.messagesOf(id)
		if err != nil {
			return nil, err
		}
		all = append(all, messages...)
	}
	slices.SortStableFunc(all, func(a, b automation.Message) int { return a.At.Compare(b.At) })
	return all, nil
}

func (s *Service) messagesOf(id schema.TaskID) ([]automation.Message, error) {
	messages, err := s.messageLog(id).Read()
	if err != nil {
		return nil, err
	}
	latest, _, err := s.Sessions.Latest(id)
	if err != nil {
		return nil, err
	}
	for i, message := range messages {
		// A supervisor that was killed has not logged what became of its messages. A comment waits for a resume.
		sessionEnded := latest.ID != message.Session || !latest.State.Live()
		if sessionEnded && message.Status == automation.Queued && message.Comment == "" {
			messages[i].Status = automation.Undelivered
			messages[i].Detail = "the session ended first"
		}
	}
	return messages, nil
}

// SettleMessage is a supervisor's record of how a message ended.
func SettleMessage(board home.Board, event session.Happening) error {
	log := automation.OpenMessageLog(board, event.Record.Task)
	if event.Kind == session.Delivered {
		return log.Settle(event.Message, automation.Delivered, "")
	}
	if event.Unsent && isComment(log, event.Message) {
		return nil // it waits for the session to resume
	}
	return log.Settle(event.Message, automation.Undelivered, event.Problem)
}

func isComment(log automation.MessageLog, id session.MessageID) bool {
	messages, _ := log.Read() // a comment in a log that cannot be read would never be passed on
	return slices.ContainsFunc(messages, func(m automation.Message) bool { return m.ID == id && m.Comment != "" })
}
