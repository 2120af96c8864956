package tasklock

import (
	"context"

	"kangentic/gitboard"
)

// Board is the way to the board.
type Board interface {
	View(ctx context.Context, read func(*gitboard.Board) error) error
}
