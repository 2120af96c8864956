package records

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"kangentic/adapters/session"
	"kangentic/gitboard"
	"kangentic/hooks/internal/transition"
	"kangentic/schema"
)

// SessionRef names a session of this clone: by its id or the start of it, or as a task's latest.
type SessionRef struct{ Task, Session string }

// Handoff is what an agent needs in order to take over a task.
type Handoff struct {
	transition.Handoff
	Session     schema.SessionID `json:"session"`
	LastMessage string           `json:"lastMessage"`
	Branch      schema.Branch    `json:"branch"`
}

// Passage is a place in a conversation that holds every word of a search.
type Passage struct {
	Task    schema.TaskID    `json:"task"`
	Session schema.SessionID `json:"session"`
	Entry   int              `json:"entry"`
	Text    string           `json:"text"`
}

// Task is a task as messages refer to it.
type Task struct {
	ID             schema.TaskID
	Short, Summary string
	blocked, gone  bool
}

func chooseSession(task Task, records []session.Record, prefix string) (session.Record, error) {
	matches := slices.DeleteFunc(slices.Clone(records), func(r session.Record) bool { return !strings.HasPrefix(string(r.ID), prefix) })
	if len(matches) == 0 || len(matches) > 1 && prefix != "" {
		return session.Record{}, fmt.Errorf("%q does not name one session of %s in this clone; use %s", prefix, task.Summary, listSessions(records))
	}
	return matches[len(matches)-1], nil
}

func listSessions(records []session.Record) string {
	names := make([]string, len(records))
	for i, record := range records {
		names[i] = fmt.Sprintf("%s (%s)", record.ID, record.Agent)
	}
	return strings.Join(names, ", ")
}

func (s *Service) SessionAt(ctx context.Context, ref SessionRef) (Task, session.Record, error) {
	if ref == (SessionRef{}) {
		return Task{}, session.Record{}, errors.New("no session is named; give a task or a session id")
	}
	if ref.Task == "" {
		records, err := s.localSessions(ctx, "")
		records = slices.DeleteFunc(records, func(r session.Record) bool { return !strings.HasPrefix(string(r.ID), ref.Session) })
		if len(records) != 1 {
			return Task{}, session.Record{}, errors.Join(err, fmt.Errorf("%q does not name one session in this clone; name its task instead", ref.Session))
		}
		ref.Task = string(records[0].Task)
	}
	task, err := s.SessionTask(ctx, ref.Task)
	if err != nil {
		return task, session.Record{}, err
	}
	records, err := s.Sessions.History(task.ID)
	if err != nil {
		return task, session.Record{}, err
	}
	record, err := chooseSession(task, records, ref.Session)
	return task, record, err
}

// localSessions returns the sessions of a task, or with no name of all, oldest first.
func (s *Service) localSessions(ctx context.Context, name string) (all []session.Record, err error) {
	ids, err := s.TasksWithSessions(ctx, name)
	for _, id := range ids {
		records, err := s.Sessions.History(id)
		if err != nil {
			return nil, err
		}
		all = append(all, records...)
	}
	slices.SortStableFunc(all, func(a, b session.Record) int { return a.UpdatedAt.Compare(b.UpdatedAt) })
	return all, err
}

// Timeline returns a session and its changes of state.
func (s *Service) Timeline(ctx context.Context, ref SessionRef) (session.Record, []session.Change, error) {
	_, record, err := s.SessionAt(ctx, ref)
	if err != nil {
		return record, nil, err
	}
	changes, err := s.Sessions.Timeline(record)
	return record, changes, err
}

// Handoff describes the latest session of a task that is not the caller's own.
func (s *Service) Handoff(ctx context.Context, name string) (Handoff, error) {
	records, err := s.localSessions(ctx, name)
	for _, r := range slices.Backward(records) {
		if r.ID != s.Caller.Session {
			return Handoff{
				Handoff:     transition.Handoff{Agent: r.Agent, HistoryFile: r.HistoryFile},
				Session:     r.ID,
				LastMessage: r.LastMessage,
				Branch:      r.Branch,
			}, nil
		}
	}
	return Handoff{}, errors.Join(err, errors.New("no other session has worked on this task in this clone; read its comments and `git log`"))
}

// SearchTranscripts returns up to limit passages from this clone's sessions, the latest first.
func (s *Service) SearchTranscripts(ctx context.Context, name, query string, limit int) (found []Passage, err error) {
	records, err := s.localSessions(ctx, name)
	for _, record := range slices.Backward(records) {
		entries, _ := readConversation(record) // many agents keep none
		for i, entry := range slices.Backward(entries) {
			if len(found) == limit || ctx.Err() != nil {
				return found, ctx.Err()
			}
			if text, holds := gitboard.Snippet(entry.Text, query); holds {
				found = append(found, Passage{Task: record.Task, Session: record.ID, Entry: i, Text: text})
			}
		}
	}
	return found, err
}

// WayOn is the usual advice, unless the card is gone, or blocked: then only a retry starts its agent.
func (t Task) WayOn(command, effect string) string {
	if t.gone {
		return "its card is no longer on the board"
	}
	if t.blocked {
		command = "retry"
		effect = "runs the blocked card again"
	}
	return fmt.Sprintf("`kangentic %s %s` %s", command, t.Short, effect)
}

// SessionTask finds a task that has had a session here. It may be deleted: a teammate can do that while its agent runs.
func (s *Service) SessionTask(ctx context.Context, name string) (task Task, err error) {
	err = s.Board.View(ctx, func(b *gitboard.Board) error {
		found, err := b.FindEvenDeleted(name)
		if err == nil {
			task = Task{ID: found.ID, Short: b.ShortID(found.ID), Summary: b.Describe(found.Card), blocked: found.Run.State == gitboard.Blocked, gone: found.Deleted}
		} else if id := schema.TaskID(name); id.Valid() && s.Cards.InUse(id) {
			// The card can leave with a branch or a revert, and its agent must stay within reach.
			task = Task{ID: id, Short: name, Summary: name, gone: true}
			err = nil
		}
		return err
	})
	if err != nil {
		return task, err
	}
	_, found, err := s.Sessions.Latest(task.ID)
	if !found && err == nil {
		err = fmt.Errorf("%s has no session in this clone; %s", task.Summary, task.WayOn("spawn", "starts one"))
	}
	return task, err
}

// TasksWithSessions returns the named task, or with no name all that have had a session here.
func (s *Service) TasksWithSessions(ctx context.Context, name string) (ids []schema.TaskID, err error) {
	if name == "" {
		return s.Sessions.Tasks()
	}
	err = s.Board.View(ctx, func(b *gitboard.Board) error {
		task, err := b.FindEvenDeleted(name)
		if err == nil {
			ids = []schema.TaskID{task.ID}
		}
		return err
	})
	return ids, err
}
