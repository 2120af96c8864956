package roomtest

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"kangentic/adapters/session"
	"kangentic/hooks/internal/open"
	"kangentic/schema"
)

// Sessions keeps sessions in memory. What it does not implement goes to a real store that has no session.
type Sessions struct {
	open.Sessions

	// BeforeStart may be nil. If it returns an error, the start is refused with that.
	BeforeStart func(session.Spec) error

	// Started and Stopped record what has been done, in order.
	Started []session.Spec
	Stopped []schema.TaskID
	// Told holds the messages that each task's agent was given, at its start or later.
	Told map[schema.TaskID][]string
	// Waited holds how long each call of Wait would have lasted, had it waited for its deadline.
	Waited []time.Duration

	clock   *Clock
	history map[schema.TaskID][]*session.Record
	crashed []schema.TaskID
}

func newSessions(empty open.Sessions, clock *Clock) *Sessions {
	return &Sessions{
		Sessions: empty,
		Told:     map[schema.TaskID][]string{},
		clock:    clock,
		history:  map[schema.TaskID][]*session.Record{},
	}
}

// Refuse makes every start fail with err, or with nil succeed again.
func (s *Sessions) Refuse(err error) {
	s.BeforeStart = func(session.Spec) error { return err }
}

// Of returns a task's latest session, or the zero Record.
func (s *Sessions) Of(id schema.TaskID) session.Record { return *s.latest(id) }

// IsLive reports whether a task has an agent.
func (s *Sessions) IsLive(id schema.TaskID) bool { return s.latest(id).State.Live() }

// EndTurn makes a task's agent answer, a second later, and returns what its supervisor would announce.
func (s *Sessions) EndTurn(id schema.TaskID, reply string) session.Happening {
	began := s.clock.Now()
	s.clock.Advance(time.Second)
	record := s.latest(id)
	record.State = schema.SessionIdle
	record.LastMessage = reply
	record.UpdatedAt = s.clock.Now()
	return session.Happening{Kind: session.TurnEnded, Record: *record, TurnBegan: began}
}

// Crash kills a task's supervisor. Its record stays live until the next Sweep.
func (s *Sessions) Crash(id schema.TaskID) { s.crashed = append(s.crashed, id) }

func (s *Sessions) latest(id schema.TaskID) *session.Record {
	records := s.history[id]
	if len(records) == 0 {
		return &session.Record{}
	}
	return records[len(records)-1]
}

// Start implements open.Sessions.
func (s *Sessions) Start(_ context.Context, spec session.Spec) (session.Record, error) {
	if s.IsLive(spec.Task) {
		return session.Record{}, session.ErrLive
	}
	if s.BeforeStart != nil {
		if err := s.BeforeStart(spec); err != nil {
			return session.Record{}, err
		}
	}
	record := &session.Record{
		ID:         spec.Resume,
		Task:       spec.Task,
		Track:      spec.Track,
		Branch:     spec.Branch,
		Agent:      spec.Agent.Name,
		Dir:        spec.Dir,
		Run:        spec.Run,
		State:      schema.SessionRunning,
		Permission: spec.Permission,
		Model:      spec.Model,
		Effort:     spec.Effort,
		StartedAt:  time.Now(), // it is compared with the times of events
		UpdatedAt:  s.clock.Now(),
	}
	if record.ID == "" {
		record.ID = schema.SessionID(schema.RandomID(12))
	}
	others := slices.DeleteFunc(s.history[spec.Task], func(r *session.Record) bool { return r.ID == record.ID })
	s.history[spec.Task] = append(others, record)
	s.Started = append(s.Started, spec)
	for _, message := range spec.Messages {
		s.Told[spec.Task] = append(s.Told[spec.Task], message.Text)
	}
	return *record, nil
}

// Stop implements open.Sessions.
func (s *Sessions) Stop(_ context.Context, id schema.TaskID, options session.StopOptions) (session.Record, error) {
	if !s.IsLive(id) {
		return s.Of(id), session.ErrNotLive
	}
	s.Stopped = append(s.Stopped, id)
	return s.suspend(id, options), nil
}

func (s *Sessions) suspend(id schema.TaskID, options session.StopOptions) session.Record {
	record := s.latest(id)
	record.State = schema.SessionSuspended
	record.Reason = options.Reason
	record.Cause = options.Cause
	record.Paused = options.Paused
	record.UpdatedAt = s.clock.Now()
	return *record
}

// Sweep implements open.Sessions.
func (s *Sessions) Sweep() ([]session.Record, error) {
	var dead []session.Record
	for _, id := range s.crashed {
		dead = append(dead, s.suspend(id, session.StopOptions{Reason: "its supervisor died"}))
	}
	s.crashed = nil
	return dead, nil
}

// Latest implements open.Sessions.
func (s *Sessions) Latest(id schema.TaskID) (session.Record, bool, error) {
	return s.Of(id), len(s.history[id]) > 0, nil
}

// History implements open.Sessions.
func (s *Sessions) History(id schema.TaskID) ([]session.Record, error) {
	var records []session.Record
	for _, record := range s.history[id] {
		records = append(records, *record)
	}
	return records, nil
}

// Tasks implements open.Sessions.
func (s *Sessions) Tasks() ([]schema.TaskID, error) { return slices.Sorted(maps.Keys(s.history)), nil }

// RelabelMode implements open.Sessions, as a supervisor that is too old for it does.
func (s *Sessions) RelabelMode(context.Context, schema.TaskID, schema.PermissionMode) error {
	return errors.ErrUnsupported
}

// EnterColumn implements open.Sessions. Every column has room.
func (s *Sessions) EnterColumn(_ context.Context, id schema.TaskID, _ session.Limits) (bool, error) {
	if !s.IsLive(id) {
		return false, session.ErrNotLive
	}
	return true, nil
}

// Enqueue implements open.Sessions.
func (s *Sessions) Enqueue(_ context.Context, id schema.TaskID, message session.Message) error {
	if !s.IsLive(id) {
		return session.ErrNotLive
	}
	s.Told[id] = append(s.Told[id], message.Text)
	return nil
}

// Wait implements open.Sessions. Nothing can change meanwhile, so it reaches its deadline at once.
func (s *Sessions) Wait(
	ctx context.Context, id schema.TaskID, until func(session.Record) bool,
) (session.Record, error) {
	record := s.Of(id)
	if until(record) {
		return record, nil
	}
	if !record.State.Live() {
		return record, session.ErrNotLive
	}
	deadline, _ := ctx.Deadline()
	s.Waited = append(s.Waited, max(time.Until(deadline), 0))
	return record, context.DeadlineExceeded
}
