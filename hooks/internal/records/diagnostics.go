package records

import (
	"context"
	"errors"
	"strings"
	"time"

	"kangentic/adapters/session"
	"kangentic/schema"
)

// LogLine is a line that a supervisor, or an automation that it set off, has logged.
type LogLine struct {
	Task    schema.TaskID    `json:"task"`
	Session schema.SessionID `json:"session"`
	Text    string           `json:"text"`
}

// Crash is a session that failed.
type Crash struct {
	Task       schema.TaskID    `json:"task"`
	Session    schema.SessionID `json:"session"`
	Agent      schema.AgentName `json:"agent"`
	At         time.Time        `json:"at"`
	Reason     string           `json:"reason"`
	ExitCode   *int             `json:"exitCode,omitempty"`
	LastOutput string           `json:"lastOutput,omitempty"`
}

// Footprint is what a live session's processes use.
type Footprint struct {
	Task    schema.TaskID    `json:"task"`
	Session schema.SessionID `json:"session"`
	session.Footprint
}

// Timeline returns a session and its changes of state.
func (s *Service) Timeline(ctx context.Context, ref SessionRef) (session.Record, []session.Change, error) {
	_, record, err := s.FindSession(ctx, ref)
	if err != nil {
		return session.Record{}, nil, err
	}
	changes, err := s.Sessions.Timeline(record)
	return record, changes, err
}

// SupervisorLogs returns the logs of a task's sessions, or with no name of all, the latest session's last.
func (s *Service) SupervisorLogs(ctx context.Context, name string) ([]LogLine, error) {
	records, err := s.localSessions(ctx, name)
	if err != nil {
		return nil, err
	}
	var lines []LogLine
	for _, record := range records {
		text, err := s.Sessions.Log(record)
		if err != nil {
			return nil, err
		}
		for line := range strings.Lines(text) {
			lines = append(lines, LogLine{Task: record.Task, Session: record.ID, Text: strings.TrimSpace(line)})
		}
	}
	return lines, nil
}

// Crashes returns the sessions that have failed since a time and were not resumed, oldest first.
func (s *Service) Crashes(ctx context.Context, since time.Time) ([]Crash, error) {
	records, err := s.localSessions(ctx, "")
	if err != nil {
		return nil, err
	}
	var crashes []Crash
	for _, record := range records {
		if record.State != schema.SessionFailed || record.UpdatedAt.Before(since) {
			continue
		}
		crashes = append(crashes, Crash{
			Task:       record.Task,
			Session:    record.ID,
			Agent:      record.Agent,
			At:         record.UpdatedAt,
			Reason:     record.Reason,
			ExitCode:   record.ExitCode,
			LastOutput: record.LastOutput,
		})
	}
	return crashes, nil
}

// Footprints measures the live sessions.
func (s *Service) Footprints(ctx context.Context) ([]Footprint, error) {
	live, err := s.Cards.LiveSessions()
	if err != nil {
		return nil, err
	}
	var footprints []Footprint
	for _, record := range live {
		used, err := s.Sessions.Footprint(ctx, record.Task)
		if errors.Is(err, session.ErrNotLive) {
			continue // it has ended since it was listed
		}
		if err != nil {
			return nil, err
		}
		footprints = append(footprints, Footprint{Task: record.Task, Session: record.ID, Footprint: used})
	}
	return footprints, nil
}
