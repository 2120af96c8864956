package cards

import (
	"context"

	"kangentic/adapters/session"
	"kangentic/gitboard"
	"kangentic/hooks/internal/view"
	"kangentic/hooks/internal/work"
	"kangentic/schema"
	"kangentic/worktrees"
)

// Board is the way to the board.
type Board interface {
	View(ctx context.Context, read func(*gitboard.Board) error) error
}

// Sessions holds the agents' sessions.
type Sessions interface {
	Latest(task schema.TaskID) (session.Record, bool, error)
	Tasks() ([]schema.TaskID, error)
}

// Store holds the board's events.
type Store interface {
	AttachmentFile(ctx context.Context, attachment gitboard.Attachment) (string, error)
}

// Work describes tasks' work.
type Work interface {
	Answer(ctx context.Context, questions ...work.Question) ([]work.Answer, error)
	Describe(a *work.Answer) view.Work
	On(b *gitboard.Board) *work.Asker
}

// Worktrees holds the tasks' worktrees and branches.
type Worktrees interface {
	Lookup(task schema.TaskID) (worktrees.Worktree, bool, error)
	Tasks() ([]schema.TaskID, error)
}
