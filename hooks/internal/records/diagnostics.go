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

// SupervisorLogs returns the logs of a task's sessions, or with no name of all, the latest session's last.
func (s *Service) SupervisorLogs(ctx context.Context, name string) (lines []LogLine, err error) {
	records, err := s.localSessions(ctx, name)
	for _, record := range records {
		text, err := s.Sessions.Log(record)
		if err != nil {
			return nil, err
		}
		for line := range strings.Lines(text) {
			lines = append(lines, LogLine{record.Task, record.ID, strings.TrimSpace(line)})
		}
	}
	return lines, err
}

// Crashes returns the sessions that have failed since a time and were not resumed, oldest first.
func (s *Service) Crashes(ctx context.Context, since time.Time) (crashes []Crash, err error) {
	records, err := s.localSessions(ctx, "")
	for _, r := range records {
		if r.State == schema.SessionFailed && !r.UpdatedAt.Before(since) {
			crashes = append(crashes, Crash{
				Task:       r.Task,
				Session:    r.ID,
				Agent:      r.Agent,
				At:         r.UpdatedAt,
				Reason:     r.Reason,
				ExitCode:   r.ExitCode,
				LastOutput: r.LastOutput,
			})
		}
	}
	return crashes, err
}

// Footprints measures the live sessions.
func (s *Service) Footprints(ctx context.Context) ([]Footprint, error) {
	live, err := s.Cards.LiveSessions()
	var footprints []Footprint
	for _, record := range live {
		if used, err := s.Sessions.Footprint(ctx, record.Task); err == nil {
			footprints = append(footprints, Footprint{record.Task, record.ID, used})
		} else if !errors.Is(err, session.ErrNotLive) {
			return nil, err
		}
	}
	return footprints, err
}
