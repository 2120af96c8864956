package query

import (
	"context"

	"kangentic/adapters/session"
	"kangentic/gitboard"
	"kangentic/hooks/internal/view"
	"kangentic/hooks/internal/waits"
	"kangentic/schema"
)

// Board is the way to the board.
type Board interface {
	View(ctx context.Context, read func(*gitboard.Board) error) error
}

// Cards joins cards with what this clone has of them.
type Cards interface {
	AddWork(b *gitboard.Board, cards []gitboard.Card, tasks []view.Task)
	AddWorkOfAll(b *gitboard.Board, cards []gitboard.Card, tasks []view.Task)
	AttachmentsOf(ctx context.Context, card gitboard.Card) ([]view.Attachment, error)
	LiveSessions() ([]session.Record, error)
	Present(b *gitboard.Board, cards ...gitboard.Card) ([]view.Task, error)
	Presenter(b *gitboard.Board, count int) (func(*view.Task, *gitboard.Card), error)
}

// Store holds the board's events.
type Store interface {
	Version(ctx context.Context) (string, error)
}

// Waits says what cards wait for.
type Waits interface {
	Candidates(b *gitboard.Board, cards ...gitboard.Card) [][]waits.Candidate
	ConfirmAll(ctx context.Context, candidates [][]waits.Candidate) ([][]view.Wait, error)
	For(ctx context.Context, card gitboard.Card) ([]view.Wait, error)
	OnBlockers(b *gitboard.Board, cards ...gitboard.Card) [][]waits.Candidate
}

// Work describes tasks' work.
type Work interface {
	AddDetails(ctx context.Context, id schema.TaskID, work *view.Work) error
	DefaultBases() []schema.Branch
}

// Removals knows which tasks went because a commit removed their change files.
type Removals interface {
	FindTask(ctx context.Context, name string) (id schema.TaskID, found bool, err error)
}

// Threads places the threads of line comments.
type Threads interface {
	Of(ctx context.Context, task *gitboard.Task) []view.Thread
}
