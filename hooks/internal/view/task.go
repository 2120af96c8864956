// Package view holds the data that front ends get: a task, its session and its stage, a workflow, a line of history.
// It reads no file.
package view

import (
	"cmp"
	"time"

	"kangentic/adapters/session"
	"kangentic/gitboard"
	"kangentic/schema"
)

// Attachment is a task's file. Path is empty if its content has not arrived.
type Attachment struct {
	Name string `json:"name"`
	Path string `json:"path"`
}

// Task is a card as every front end shows it: what the board says, and what this clone is doing about it.
type Task struct {
	ID          schema.TaskID `json:"id"`
	ShortID     string        `json:"shortId"`
	Title       string        `json:"title"`
	Description string        `json:"description"`
	Column      string        `json:"column"`
	// Backlog tells a backlog item from a card in a column that is named so.
	Backlog  bool            `json:"backlog,omitempty"`
	Priority schema.Priority `json:"priority"`
	Labels   []schema.Label  `json:"labels"`
	Assignee string          `json:"assignee"`
	// After lists the tasks that this one waits for.
	After []schema.TaskID `json:"after"`
	// Blocked is true while the card needs a retry. Waiting for another task is not that.
	Blocked       bool   `json:"blocked"`
	BlockedReason string `json:"blockedReason,omitempty"`
	Stage         Stage  `json:"stage,omitempty"`
	// HeadingFor is the column that it moves to as soon as it can.
	HeadingFor  string             `json:"headingFor,omitempty"`
	Workflow    schema.TaskID      `json:"workflow,omitempty"`
	Pins        schema.Pins        `json:"pins,omitempty"`
	Branch      schema.Branch      `json:"branch"`
	Base        schema.Branch      `json:"base"`
	PullRequest schema.PullRequest `json:"pullRequest,omitempty"`
	// PullRequestStatus is the last known, and nil if there is none.
	PullRequestStatus *schema.PullRequestStatus `json:"pullRequestStatus,omitempty"`
	Worktree          string                    `json:"worktree"`
	Session           *Session                  `json:"session"`
	CreatedAt         time.Time                 `json:"createdAt"`
	UpdatedAt         time.Time                 `json:"updatedAt"`
}

// Stage is how a card stands in a pipeline. In an ordinary column it has none.
type Stage string

// The stages.
const (
	ReadyToRun Stage = "ready"
	InRun      Stage = "running"
	IsBlocked  Stage = "blocked"
	AtGate     Stage = "gate"
	Heading    Stage = "moving"
	Canceled   Stage = "cancelled"
)

func StageOf(card *gitboard.Card, column *gitboard.Column) Stage {
	switch {
	case card.Canceled:
		return Canceled
	case card.Run.State == gitboard.Blocked:
		return IsBlocked
	case card.IsHeading():
		return Heading
	case card.Run.State == gitboard.Running:
		return InRun
	case column.Kind == schema.KindGate:
		return AtGate
	case column.Runs():
		return ReadyToRun
	}
	return ""
}

// Session is a task's latest session in this clone.
type Session struct {
	ID          schema.SessionID    `json:"id"`
	Agent       schema.AgentName    `json:"agent"`
	State       schema.SessionState `json:"state"`
	LastMessage string              `json:"lastMessage"`
	Reason      string              `json:"reason,omitempty"`
	Command     []string            `json:"command,omitempty"`
	ExitCode    *int                `json:"exitCode,omitempty"`
	LastOutput  string              `json:"lastOutput,omitempty"`

	Track      schema.Track          `json:"track"`
	Permission schema.PermissionMode `json:"permissionMode"`
	// Model is the one that the agent reports, else the one that it was asked to use.
	Model          string       `json:"model"`
	Recent         []string     `json:"recentMessages"`
	Usage          schema.Usage `json:"usage"`
	ContextPercent *int         `json:"contextPercent"`
	// RetryAt is when a turn that the model's server had no room for is tried again.
	RetryAt time.Time `json:"retryAt,omitzero"`
}

func SessionOf(record session.Record) *Session {
	return &Session{
		ID: record.ID, Agent: record.Agent, State: record.State, LastMessage: record.LastMessage,
		Reason: record.Reason, Command: record.Command, ExitCode: record.ExitCode, LastOutput: record.LastOutput,
		Track: record.Track, Permission: record.Permission, Model: cmp.Or(record.ActiveModel, record.Model), Recent: OrEmpty(record.Recent),
		Usage: UsageOf(record), ContextPercent: record.ContextPercent, RetryAt: record.RetryAt,
	}
}

func UsageOf(record session.Record) schema.Usage {
	usage := record.Usage
	usage.Turns = record.Turns
	return usage
}

// OrEmpty keeps a list from being null in JSON.
func OrEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}
