package turnend

import (
	"context"

	"kangentic/adapters/session"
	"kangentic/gitboard"
	"kangentic/hooks/internal/automation"
	"kangentic/hooks/internal/engine"
	"kangentic/hooks/internal/rows"
	"kangentic/hooks/internal/tasklock"
	"kangentic/hooks/internal/transition"
	"kangentic/schema"
)

// Advance moves waiting cards on.
type Advance interface {
	HeadOn(ctx context.Context, task *tasklock.Held, from gitboard.ColumnRef) error
	Proceed(ctx context.Context, task *tasklock.Held) error
}

// Block blocks cards.
type Block interface {
	Mention(ctx context.Context, events []schema.Event) error
	IfRunIsOpen(ctx context.Context, id schema.TaskID, run schema.EventID, reason string) error
	Shareable(text string, id schema.TaskID) string
}

// Board is the way to the board.
type Board interface {
	Update(ctx context.Context, decide func(*gitboard.Draft) error, attachments ...[]byte) ([]schema.Event, error)
	View(ctx context.Context, read func(*gitboard.Board) error) error
}

// Engine moves cards.
type Engine interface {
	MoveHeld(ctx context.Context, task *tasklock.Held, change engine.Change) (engine.Moved, error)
}

// Inbox raises notifications.
type Inbox interface {
	Post(ctx context.Context, n automation.Notification) error
}

// Rows runs automations.
type Rows interface {
	Alert(ctx context.Context, task *tasklock.Held, failure error)
	JudgeTurn(ctx context.Context, task *tasklock.Held, column schema.Column, condition string) (rows.Judgement, error)
	Run(ctx context.Context, task *tasklock.Held, row transition.Row) error
}

// Sessions holds the agents' sessions.
type Sessions interface {
	Latest(task schema.TaskID) (session.Record, bool, error)
}

// TaskLocks hands out tasks' locks.
type TaskLocks interface {
	Take(id schema.TaskID) (*tasklock.Held, error)
}

// Worktrees holds the tasks' worktrees and branches.
type Worktrees interface {
	CommitLeftovers(ctx context.Context, task schema.TaskID) error
}
