package block

import (
	"context"

	"kangentic/gitboard"
	"kangentic/hooks/internal/automation"
	"kangentic/schema"
	"kangentic/worktrees"
)

// Board is the way to the board.
type Board interface {
	Update(ctx context.Context, decide func(*gitboard.Draft) error, attachments ...[]byte) ([]schema.Event, error)
}

// Inbox raises notifications.
type Inbox interface {
	Raise(ctx context.Context, task schema.TaskID, cause automation.Cause, title string, body string) error
}

// Worktrees holds the tasks' worktrees and branches.
type Worktrees interface {
	Lookup(task schema.TaskID) (worktrees.Worktree, bool, error)
}
