package records

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"kangentic/adapters/session"
	"kangentic/gitboard"
	"kangentic/schema"
)

// SessionRef names a session of this clone: by its id or the start of it, or as a task's latest.
type SessionRef struct{ Task, Session string }

// Task is a task as messages refer to it.
type Task struct {
	ID             schema.TaskID
	Short, Summary string
	blocked, gone  bool
}

// Action returns an operation on the task, by its short id.
func (t Task) Action(op schema.Op) schema.Action { return op.On(schema.TaskID(t.Short)) }

// HowToStart is the part of a message that says how to get the task's agent running: usually by op, which has that
// effect. A blocked card needs a retry instead, and nothing starts one that has left the board.
func (t Task) HowToStart(op schema.Op, effect string) schema.Notice {
	if t.gone {
		return schema.AboutSession.Infof("its card is no longer on the board")
	}
	if t.blocked {
		return schema.AboutSession.Infof("%s runs the blocked card again", t.Action(schema.OpRetry))
	}
	return schema.AboutSession.Infof("%s %s", t.Action(op), effect)
}

var errNoSession = errors.New("no session in this clone")

// SessionTask finds a task that has had a session here. It may be deleted: a teammate can do that while its agent runs.
func (s *Service) SessionTask(ctx context.Context, name string) (Task, error) {
	var task Task
	err := s.Board.View(ctx, func(b *gitboard.Board) (err error) {
		task, err = s.findTask(b, name)
		return err
	})
	if err != nil {
		return Task{}, err
	}
	_, found, err := s.Sessions.Latest(task.ID)
	if err != nil {
		return task, err
	}
	if !found {
		return task, schema.Errorf("%s has %w; %s",
			task.Summary, errNoSession, task.HowToStart(schema.OpSpawn, "starts one"))
	}
	return task, nil
}

func (s *Service) findTask(b *gitboard.Board, name string) (Task, error) {
	found, err := b.FindEvenDeleted(name)
	if err != nil {
		// The card can leave with a branch or a revert, and its agent must stay within reach.
		if id := schema.TaskID(name); id.Valid() && s.Cards.InUse(id) {
			return Task{ID: id, Short: name, Summary: name, gone: true}, nil
		}
		return Task{}, err
	}
	return Task{
		ID:      found.ID,
		Short:   b.ShortID(found.ID),
		Summary: b.Describe(found.Card),
		blocked: found.Run.State == gitboard.Blocked,
		gone:    found.Deleted,
	}, nil
}

// TasksWithSessions returns the named task, or with no name all that have had a session here.
func (s *Service) TasksWithSessions(ctx context.Context, name string) ([]schema.TaskID, error) {
	if name == "" {
		return s.Sessions.Tasks()
	}
	var ids []schema.TaskID
	err := s.Board.View(ctx, func(b *gitboard.Board) error {
		task, err := b.FindEvenDeleted(name)
		if err != nil {
			return err
		}
		ids = []schema.TaskID{task.ID}
		return nil
	})
	return ids, err
}

// taskFilter accepts only the named task, or with no name every task.
func taskFilter(b *gitboard.Board, name string) (func(schema.TaskID) bool, error) {
	if name == "" {
		return func(schema.TaskID) bool { return true }, nil
	}
	task, err := b.FindEvenDeleted(name)
	if err != nil {
		return nil, err
	}
	return func(id schema.TaskID) bool { return id == task.ID }, nil
}

// FindSession returns the session that ref names, and its task.
func (s *Service) FindSession(ctx context.Context, ref SessionRef) (Task, session.Record, error) {
	name, err := s.taskNameOf(ctx, ref)
	if err != nil {
		return Task{}, session.Record{}, err
	}
	task, err := s.SessionTask(ctx, name)
	if ref.Session != "" && errors.Is(err, errNoSession) {
		err = schema.Unknown.Errorf("session", "%w", err)
	}
	if err != nil {
		return Task{}, session.Record{}, err
	}
	records, err := s.Sessions.History(task.ID)
	if err != nil {
		return Task{}, session.Record{}, err
	}
	matches := withPrefix(records, ref.Session)
	ambiguous := ref.Session != "" && len(matches) > 1
	if len(matches) == 0 || ambiguous {
		return Task{}, session.Record{}, faultOf(matches).Errorf("session",
			"%q does not name one session of %s in this clone; use %s", ref.Session, task.Summary, listSessions(records))
	}
	return task, matches[len(matches)-1], nil
}

// taskNameOf returns the task that ref names, or else that of the session that it names.
func (s *Service) taskNameOf(ctx context.Context, ref SessionRef) (string, error) {
	if ref.Task != "" {
		return ref.Task, nil
	}
	if ref.Session == "" {
		return "", schema.Invalid.Errorf("session", "no session is named; give a task or a session id")
	}
	records, err := s.localSessions(ctx, "")
	if err != nil {
		return "", err
	}
	matches := withPrefix(records, ref.Session)
	if len(matches) != 1 {
		return "", faultOf(matches).Errorf("session",
			"%q does not name one session in this clone; name its task instead", ref.Session)
	}
	return string(matches[0].Task), nil
}

// faultOf says what is wrong with a name that matches no session, or several.
func faultOf(matches []session.Record) schema.Fault {
	if len(matches) == 0 {
		return schema.Unknown
	}
	return schema.Invalid
}

func withPrefix(records []session.Record, prefix string) []session.Record {
	var matches []session.Record
	for _, record := range records {
		if strings.HasPrefix(string(record.ID), prefix) {
			matches = append(matches, record)
		}
	}
	return matches
}

func listSessions(records []session.Record) string {
	names := make([]string, len(records))
	for i, record := range records {
		names[i] = fmt.Sprintf("%s (%s)", record.ID, record.Agent)
	}
	return strings.Join(names, ", ")
}

// localSessions returns this clone's sessions of a task, or with no name of all, oldest first.
func (s *Service) localSessions(ctx context.Context, name string) ([]session.Record, error) {
	ids, err := s.TasksWithSessions(ctx, name)
	if err != nil {
		return nil, err
	}
	var all []session.Record
	for _, id := range ids {
		records, err := s.Sessions.History(id)
		if err != nil {
			return nil, err
		}
		all = append(all, records...)
	}
	slices.SortStableFunc(all, func(a, b session.Record) int { return a.UpdatedAt.Compare(b.UpdatedAt) })
	return all, nil
}
