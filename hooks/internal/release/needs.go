package release

import (
	"context"

	"kangentic/adapters/session"
	"kangentic/gitboard"
	"kangentic/hooks/internal/work"
	"kangentic/schema"
	"kangentic/worktrees"
)

// Board is the way to the board.
type Board interface {
	Update(ctx context.Context, decide func(*gitboard.Draft) error, attachments ...[]byte) ([]schema.Event, error)
	View(ctx context.Context, read func(*gitboard.Board) error) error
}

// Landings records what has become of tasks' work.
type Landings interface {
	Record(ctx context.Context, id schema.TaskID) (work.Answer, error)
}

// Processes controls background processes.
type Processes interface {
	StopAll(ctx context.Context, id schema.TaskID) error
}

// Sessions holds the agents' sessions.
type Sessions interface {
	Stop(ctx context.Context, task schema.TaskID, options session.StopOptions) (session.Record, error)
}

// Worktrees holds the tasks' worktrees and branches.
type Worktrees interface {
	Lookup(task schema.TaskID) (worktrees.Worktree, bool, error)
	Release(ctx context.Context, task schema.TaskID, o worktrees.ReleaseOptions) (worktrees.Released, error)
}
