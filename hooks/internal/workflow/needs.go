package workflow

import (
	"context"

	"kangentic/adapters/session"
	"kangentic/gitboard"
	"kangentic/hooks/internal/engine"
	"kangentic/hooks/internal/tasklock"
	"kangentic/hooks/internal/view"
	"kangentic/schema"
)

// Advance moves waiting cards on.
type Advance interface {
	Workflow(ctx context.Context, id schema.TaskID) error
}

// Board is the way to the board.
type Board interface {
	Update(ctx context.Context, decide func(*gitboard.Draft) error, attachments ...[]byte) ([]schema.Event, error)
}

// Engine moves cards.
type Engine interface {
	Move(ctx context.Context, change engine.Change) (engine.Moved, error)
}

// Query reads workflows.
type Query interface {
	Workflow(ctx context.Context, name string) (view.Workflow, error)
}

// Release stops sessions and removes worktrees.
type Release interface {
	StopSession(ctx context.Context, id schema.TaskID, options session.StopOptions) error
}

// Sessions holds the agents' sessions.
type Sessions interface {
	Latest(task schema.TaskID) (session.Record, bool, error)
}

// TaskLocks hands out tasks' locks.
type TaskLocks interface {
	Take(id schema.TaskID) (*tasklock.Held, error)
	With(id schema.TaskID, act func(*tasklock.Held) error) error
}
