package proc

import (
	"context"

	"kangentic/gitboard"
	"kangentic/hooks/internal/automation"
	"kangentic/hooks/internal/view"
	"kangentic/schema"
	"kangentic/worktrees"
)

// Board is the way to the board.
type Board interface {
	Find(ctx context.Context, name string) (*gitboard.Task, error)
	View(ctx context.Context, read func(*gitboard.Board) error) error
}

// Cards joins cards with what this clone has of them.
type Cards interface {
	FormerTask(ctx context.Context, name string) (id schema.TaskID, err error)
	WithWorktree(ctx context.Context, name string) (view.Task, error)
}

// Consent knows what the person has approved.
type Consent interface {
	DevCommand() (string, error)
	LayoutApplicable() bool
}

// Inbox raises notifications.
type Inbox interface {
	Raise(ctx context.Context, task schema.TaskID, cause automation.Cause, title string, body string) error
}

// Worktrees holds the tasks' worktrees and branches.
type Worktrees interface {
	Lookup(task schema.TaskID) (worktrees.Worktree, bool, error)
	Tasks() ([]schema.TaskID, error)
}
