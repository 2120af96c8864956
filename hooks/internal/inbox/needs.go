package inbox

import (
	"context"

	"kangentic/gitboard"
	"kangentic/schema"
)

// Store holds the board's events.
type Store interface {
	TakeArrivals() []schema.Event
	View(ctx context.Context, read func(*gitboard.Board) error) error
}
