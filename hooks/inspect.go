package hooks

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

func (p *Project) sessionAt(ctx context.Context, ref SessionRef) (named, session.Record, error) {
	if ref == (SessionRef{}) {
		return named{}, session.Record{}, errors.New("no session is named; give a task or a session id")
	}
	if ref.Task == "" {
		records, err := p.localSessions(ctx, "")
		records = slices.DeleteFunc(records, func(r session.Record) bool { return !strings.HasPrefix(string(r.ID), ref.Session) })
		if len(records) != 1 {
			return named{}, session.Record{}, errors.Join(err, fmt.Errorf("%q does not name one session in this clone; name its task instead", ref.Session))
		}
		ref.Task = string(records[0].Task)
	}
	task, err := p.sessionTask(ctx, ref.Task)
	if err != nil {
		return task, session.Record{}, err
	}
	records, err := p.sessions.History(task.ID)
	if err != nil {
		return task, session.Record{}, err
	}
	record, err := chooseSession(task, records, ref.Session)
	return task, record, err
}

// localSessions returns the sessions of a task, or with no name of all, oldest first.
func (p *Project) localSessions(ctx context.Context, name string) (all []session.Record, err error) {
	ids, err := p.tasksWithSessions(ctx, name)
	for _, id := range ids {
		records, err := p.sessions.History(id)
		if err != nil {
			return nil, err
		}
		all = append(all, records...)
	}
	slices.SortStableFunc(all, func(a, b session.Record) int { return a.UpdatedAt.Compare(b.UpdatedAt) })
	return all, err
}

// Timeline returns a session and its changes of state.
func (p *Project) Timeline(ctx context.Context, ref SessionRef) (session.Record, []session.Change, error) {
	_, record, err := p.sessionAt(ctx, ref)
	if err != nil {
		return record, nil, err
	}
	changes, err := p.sessions.Timeline(record)
	return record, changes, err
}

// Handoff is what an agent needs in order to take over a task.
type Handoff struct {
	transition.Handoff
	Session     schema.SessionID `json:"session"`
	LastMessage string           `json:"lastMessage"`
	Branch      schema.Branch    `json:"branch"`
}

// Handoff describes the latest session of a task that is not the caller's own.
func (p *Project) Handoff(ctx context.Context, name string) (Handoff, error) {
	records, err := p.localSessions(ctx, name)
	for _, r := range slices.Backward(records) {
		if r.ID != p.caller.Session {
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

// Passage is a place in a conversation that holds every word of a search.
type Passage struct {
	Task    schema.TaskID    `json:"task"`
	Session schema.SessionID `json:"session"`
	Entry   int              `json:"entry"`
	Text    string           `json:"text"`
}

// SearchTranscripts returns up to limit passages from this clone's sessions, the latest first.
func (p *Project) SearchTranscripts(ctx context.Context, name, query string, limit int) (found []Passage, err error) {
	records, err := p.localSessions(ctx, name)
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
