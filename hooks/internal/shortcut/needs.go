package shortcut

import (
	"context"

	"kangentic/gitboard"
	"kangentic/schema"
)

// Board is the way to the board.
type Board interface {
	Find(ctx context.Context, name string) (*gitboard.Task, error)
}

// Consent knows what the person has approved.
type Consent interface {
	FindShortcut(name string) (schema.Shortcut, error)
}

// Variables works out a task's variables.
type Variables interface {
	Of(ctx context.Context, card gitboard.Card) (schema.Variables, error)
}
