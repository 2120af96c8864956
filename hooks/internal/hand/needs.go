package hand

import (
	"context"

	"kangentic/gitboard"
	"kangentic/hooks/internal/view"
	"kangentic/schema"
)

// Board is the way to the board.
type Board interface {
	Find(ctx context.Context, name string) (*gitboard.Task, error)
}

// Cards joins cards with what this clone has of them.
type Cards interface {
	WithWorktree(ctx context.Context, name string) (view.Task, error)
}

// Variables works out a task's variables.
type Variables interface {
	Of(ctx context.Context, card gitboard.Card) (schema.Variables, error)
}
