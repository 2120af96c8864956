package waits

import (
	"context"

	"kangentic/gitboard"
	"kangentic/schema"
)

// Board is the way to the board.
type Board interface {
	View(ctx context.Context, read func(*gitboard.Board) error) error
}

// Branches knows tasks' branches and bases.
type Branches interface {
	BaseOf(card *gitboard.Card) schema.Branch
}

// Worktrees holds the tasks' worktrees and branches.
type Worktrees interface {
	Landed(ctx context.Context, branch, base schema.Branch) (bool, error)
}
