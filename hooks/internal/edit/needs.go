package edit

import (
	"context"

	"kangentic/gitboard"
	"kangentic/hooks/internal/landings"
	"kangentic/hooks/internal/view"
	"kangentic/schema"
)

// Board is the way to the board.
type Board interface {
	View(ctx context.Context, read func(*gitboard.Board) error) error
	Update(ctx context.Context, decide func(*gitboard.Draft) error, attachments ...[]byte) ([]schema.Event, error)
}

// Cards joins cards with what this clone has of them.
type Cards interface {
	ChangedTask(ctx context.Context, id schema.TaskID) (view.Task, error)
}

// Consent knows what the person has approved.
type Consent interface {
	ApproveOwnPins(card gitboard.Card, pins schema.Pins) error
	CheckPins(typed schema.Pins) (schema.Pins, error)
}

// Removals knows which tasks went because a commit removed their change files.
type Removals interface {
	FindTask(ctx context.Context, name string) (id schema.TaskID, found bool, err error)
	RecoverTask(ctx context.Context, id schema.TaskID) error
}

// Landings records what has become of tasks' work.
type Landings interface {
	Prepare(ctx context.Context, name string, edit landings.Edit) (func(*gitboard.Draft) error, error)
}
