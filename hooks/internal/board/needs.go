package board

import (
	"context"

	"kangentic/gitboard"
	"kangentic/gitboard/store"
	"kangentic/schema"
)

// Store holds the board's events.
type Store interface {
	Adopted() int
	Problems() []store.Problem
	TakeRelisted() int
	Update(ctx context.Context, author gitboard.Author, decide func(*gitboard.Draft) error, attachments ...[]byte) ([]schema.Event, error)
	View(ctx context.Context, read func(*gitboard.Board) error) error
}

// Inbox raises notifications.
type Inbox interface {
	MentionArrivals(ctx context.Context) error
	MentionAssignments(ctx context.Context, events []schema.Event) error
}
