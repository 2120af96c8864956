package removals

import (
	"context"

	"kangentic/gitboard/store"
	"kangentic/schema"
)

// Board is the way to the board.
type Board interface {
	Report(ctx context.Context)
}

// Store holds the board's events.
type Store interface {
	Accept(ctx context.Context, author schema.Person, choice store.RemovalChoice) ([]store.Removal, error)
	OpenRemovalsUnlocked(ctx context.Context) ([]store.Removal, error)
	Recover(ctx context.Context, choice store.RemovalChoice) ([]store.Removal, error)
	Removals(ctx context.Context, states ...store.RemovalState) ([]store.Removal, error)
	RemovalsUnknown() bool
}
