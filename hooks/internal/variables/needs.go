package variables

import (
	"context"

	"kangentic/gitboard"
	"kangentic/hooks/internal/view"
	"kangentic/schema"
	"kangentic/worktrees"
)

// Board is the way to the board.
type Board interface {
	View(ctx context.Context, read func(*gitboard.Board) error) error
}

// Branches knows tasks' branches and bases.
type Branches interface {
	BaseOf(card *gitboard.Card) schema.Branch
}

// Cards joins cards with what this clone has of them.
type Cards interface {
	AttachmentsOf(ctx context.Context, card gitboard.Card) ([]view.Attachment, error)
}

// Worktrees holds the tasks' worktrees and branches.
type Worktrees interface {
	Lookup(task schema.TaskID) (worktrees.Worktree, bool, error)
}
