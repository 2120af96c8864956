package rows

import (
	"context"

	"kangentic/adapters/session"
	"kangentic/gitboard"
	"kangentic/hooks/internal/automation"
	"kangentic/hooks/internal/records"
	"kangentic/hooks/internal/tasklock"
	"kangentic/hooks/internal/view"
	"kangentic/schema"
)

// Board is the way to the board.
type Board interface {
	Find(ctx context.Context, name string) (*gitboard.Task, error)
}

// Checks knows the results of the team's checks.
type Checks interface {
	Standing(ctx context.Context, card gitboard.Card) (*view.Checks, error)
}

// Inbox raises notifications.
type Inbox interface {
	Raise(ctx context.Context, task schema.TaskID, cause automation.Cause, title string, body string) error
}

// Records finds what sessions and automations have left.
type Records interface {
	Runs(ctx context.Context, name string) ([]records.Run, error)
}

// Sessions holds the agents' sessions.
type Sessions interface {
	Enqueue(ctx context.Context, task schema.TaskID, m session.Message) error
	Latest(task schema.TaskID) (session.Record, bool, error)
	Send(ctx context.Context, task schema.TaskID, text string, when session.Timing, held func(reason string)) error
	Wait(ctx context.Context, task schema.TaskID, until func(session.Record) bool) (session.Record, error)
}

// TaskLocks hands out tasks' locks.
type TaskLocks interface {
	Take(id schema.TaskID) (*tasklock.Held, error)
}

// Variables works out a task's variables.
type Variables interface {
	Of(ctx context.Context, card gitboard.Card) (schema.Variables, error)
}

// Worktrees knows the checkouts.
type Worktrees interface {
	UncommittedInMainCheckout(ctx context.Context) ([]string, error)
}
