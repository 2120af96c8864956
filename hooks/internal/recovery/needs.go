package recovery

import (
	"context"

	"kangentic/adapters/session"
	"kangentic/gitboard"
	"kangentic/schema"
)

// Block blocks cards.
type Block interface {
	DeadRun(ctx context.Context, id schema.TaskID, last session.Record) error
}

// Board is the way to the board.
type Board interface {
	CheckReadable(ctx context.Context) error
	View(ctx context.Context, read func(*gitboard.Board) error) error
}

// Processes controls background processes.
type Processes interface {
	Sweep(ctx context.Context)
}

// Sessions holds the agents' sessions.
type Sessions interface {
	Latest(task schema.TaskID) (session.Record, bool, error)
	Sweep() ([]session.Record, error)
}
