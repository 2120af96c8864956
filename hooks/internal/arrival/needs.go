package arrival

import (
	"context"

	"kangentic/gitboard"
	"kangentic/gitboard/repo"
	"kangentic/hooks/internal/automation"
	"kangentic/hooks/internal/checks"
	"kangentic/hooks/internal/checkstate"
	"kangentic/hooks/internal/land"
	"kangentic/hooks/internal/tasklock"
	"kangentic/hooks/internal/view"
	"kangentic/schema"
)

// Advance makes the moves that are decided.
type Advance interface {
	Proceed(ctx context.Context, task *tasklock.Held) error
}

// Block tells the person of blocked cards.
type Block interface {
	Mention(ctx context.Context, events []schema.Event) error
}

// Board is the way to the board.
type Board interface {
	Update(ctx context.Context, decide func(*gitboard.Draft) error, attachments ...[]byte) ([]schema.Event, error)
	View(ctx context.Context, read func(*gitboard.Board) error) error
}

// Checks runs the checks.
type Checks interface {
	Check(ctx context.Context, card gitboard.Card, code checkstate.Code, progress checks.Progress) (view.Checks, error)
	CodeOf(ctx context.Context, card gitboard.Card) (checkstate.Code, error)
}

// Engine moves cards.
type Engine interface {
	FinishHandover(ctx context.Context, id schema.TaskID) error
}

// Inbox raises notifications.
type Inbox interface {
	Raise(ctx context.Context, task schema.TaskID, cause automation.Cause, title string, body string) error
}

// Land puts tasks' work on their bases.
type Land interface {
	LandUnattended(ctx context.Context, id schema.TaskID, vet land.Vet) (land.LandedTask, error)
}

// Rules knows the files that say what runs by itself.
type Rules interface {
	RulesChanged(ctx context.Context, from, to repo.Hash) ([]string, error)
}

// Lookout waits for the board to change.
type Lookout interface {
	Await(ctx context.Context, holds func(*gitboard.Board) (bool, error)) error
}

// TaskLocks hands out tasks' locks.
type TaskLocks interface {
	Take(id schema.TaskID) (*tasklock.Held, error)
	With(id schema.TaskID, act func(*tasklock.Held) error) error
}
