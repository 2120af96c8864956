package hooks

import (
	"context"
	"errors"
	"strings"
	"time"

	"kangentic/adapters/session"
	"kangentic/schema"
)

// Checkout is a task's worktree.
type Checkout struct {
	Task   schema.TaskID `json:"task"`
	Path   string        `json:"path"`
	Branch schema.Branch `json:"branch"`
	Base   schema.Branch `json:"base"`
	Behind int           `json:"behind"`
}

// Checkouts lists the task worktrees of this clone.
func (p *Project) Checkouts() ([]Checkout, error) {
	ids, err := p.worktrees.Tasks()
	checkouts := []Checkout{}
	for _, id := range ids {
		worktree, found, err := p.worktrees.Lookup(id)
		checkout := Checkout{Task: id, Path: worktree.Path, Branch: worktree.Branch, Base: worktree.Base}
		if found {
			checkout.Behind, err = p.worktrees.Behind(worktree)
			checkouts = append(checkouts, checkout)
		}
		if err != nil {
			p.notify("warning: " + err.Error())
		}
	}
	return checkouts, err
}

// LogLine is a line that a supervisor, or an automation that it set off, has logged.
type LogLine struct {
	Task    schema.TaskID    `json:"task"`
	Session schema.SessionID `json:"session"`
	Text    string           `json:"text"`
}

// SupervisorLogs returns the logs of a task's sessions, or with no name of all, the latest session's last.
func (p *Project) SupervisorLogs(ctx context.Context, name string) (lines []LogLine, err error) {
	records, err := p.localSessions(ctx, name)
	for _, record := range records {
		text, err := p.sessions.Log(record)
		if err != nil {
			return nil, err
		}
		for line := range strings.Lines(text) {
			lines = append(lines, LogLine{record.Task, record.ID, strings.TrimSpace(line)})
		}
	}
	return lines, err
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

// Crashes returns the sessions that have failed since a time and were not resumed, oldest first.
func (p *Project) Crashes(ctx context.Context, since time.Time) (crashes []Crash, err error) {
	records, err := p.localSessions(ctx, "")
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

// Footprint is what a live session's processes use.
type Footprint struct {
	Task    schema.TaskID    `json:"task"`
	Session schema.SessionID `json:"session"`
	session.Footprint
}

// Footprints measures the live sessions.
func (p *Project) Footprints(ctx context.Context) ([]Footprint, error) {
	live, err := p.liveSessions()
	var footprints []Footprint
	for _, record := range live {
		if used, err := p.sessions.Footprint(ctx, record.Task); err == nil {
			footprints = append(footprints, Footprint{record.Task, record.ID, used})
		} else if !errors.Is(err, session.ErrNotLive) {
			return nil, err
		}
	}
	return footprints, err
}
