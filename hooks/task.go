package hooks

import (
	"cmp"
	"strings"
	"time"

	"kangentic/adapters/session"
	"kangentic/gitboard"
	"kangentic/schema"
)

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
	PullRequestStatus *PullRequestStatus `json:"pullRequestStatus,omitempty"`
	Worktree          string             `json:"worktree"`
	Session           *Session           `json:"session"`
	CreatedAt         time.Time          `json:"createdAt"`
	UpdatedAt         time.Time          `json:"updatedAt"`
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

func stageOf(card *gitboard.Card, column *gitboard.Column) Stage {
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

func sessionOf(record session.Record) *Session {
	return &Session{
		ID: record.ID, Agent: record.Agent, State: record.State, LastMessage: record.LastMessage,
		Reason: record.Reason, Command: record.Command, ExitCode: record.ExitCode, LastOutput: record.LastOutput,
		Track: record.Track, Permission: record.Permission, Model: cmp.Or(record.ActiveModel, record.Model), Recent: orEmpty(record.Recent),
		Usage: usageOf(record), ContextPercent: record.ContextPercent, RetryAt: record.RetryAt,
	}
}

func usageOf(record session.Record) schema.Usage {
	usage := record.Usage
	usage.Turns = record.Turns
	return usage
}

// present turns cards into Tasks.
func (p *Project) present(b *gitboard.Board, cards ...gitboard.Card) ([]Task, error) {
	fill, err := p.presenter(b, len(cards))
	if err != nil {
		return nil, err
	}
	tasks := make([]Task, len(cards))
	after := b.After(cards...)
	for i := range cards {
		fill(&tasks[i], &cards[i])
		tasks[i].After = orEmpty(after[cards[i].ID])
	}
	return tasks, nil
}

// presenter returns a function that fills in all of a Task but After, and suits being called about count times.
func (p *Project) presenter(b *gitboard.Board, count int) (func(*Task, *gitboard.Card), error) {
	hasSession, err := among(p.sessions.Tasks, count)
	if err != nil {
		return nil, err
	}
	hasWorktree, err := among(p.worktrees.Tasks, count)
	if err != nil {
		return nil, err
	}
	shortID := b.ShortIDs(count)
	pullStatus := p.pullStatuses()
	return func(task *Task, card *gitboard.Card) {
		column := b.Columns.Of(card.Column)
		*task = Task{
			ID: card.ID, ShortID: shortID(card.ID), Title: card.Title, Description: card.Description, Column: column.Name,
			Priority: card.Priority, Labels: orEmpty(card.Labels), Assignee: card.Assignee,
			Pins: card.Pins, Branch: card.Branch, Base: card.Base, CreatedAt: card.CreatedAt, UpdatedAt: card.UpdatedAt,
			Backlog: column.Role == schema.RoleBacklog, PullRequest: card.PullRequest, PullRequestStatus: pullStatus(card),
			Blocked: card.Run.State == gitboard.Blocked, BlockedReason: card.Run.Reason, Stage: stageOf(card, column), HeadingFor: card.Heading.Name,
		}
		if card.Workflow != "" { // most have none, and are spared the copying
			if _, enrolled := b.WorkflowOf(*card); enrolled {
				task.Workflow = card.Workflow
			}
		}
		if hasWorktree(card.ID) {
			worktree, found, err := p.worktrees.Lookup(lasting(card.ID))
			if err != nil {
				p.notify("warning: " + err.Error())
			} else if found {
				task.Worktree = worktree.Path
			}
		}
		if hasSession(card.ID) {
			record, found, err := p.sessions.Latest(lasting(card.ID))
			if err != nil {
				p.notify("warning: " + err.Error())
			} else if found && (record.State.Live() || !column.Unstarted()) {
				task.Session = sessionOf(record)
			}
		}
	}, nil
}

// lasting copies an id that may be an outline's.
func lasting(id schema.TaskID) schema.TaskID { return schema.TaskID(strings.Clone(string(id))) }

// among spares a long list a failed read for each card, and a single card the listing of a folder.
func among(list func() ([]schema.TaskID, error), cards int) (func(schema.TaskID) bool, error) {
	if cards <= 1 {
		return func(schema.TaskID) bool { return true }, nil
	}
	ids, err := list()
	listed := make(map[schema.TaskID]bool, len(ids))
	for _, id := range ids {
		listed[id] = true
	}
	return func(id schema.TaskID) bool { return listed[id] }, err
}

// orEmpty keeps a list from being null in JSON.
func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}
