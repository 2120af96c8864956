package query

import (
	"context"

	"kangentic/adapters/session"
	"kangentic/gitboard"
	"kangentic/hooks/internal/view"
	"kangentic/hooks/internal/waits"
	"kangentic/schema"
	"kangentic/worktrees"
)

// Board is the way to the board.
type Board interface {
	View(ctx context.Context, read func(*gitboard.Board) error) error
}

// Cards joins cards with what this clone has of them.
type Cards interface {
	AttachmentsOf(ctx context.Context, card gitboard.Card) ([]view.Attachment, error)
	LiveSessions() ([]session.Record, error)
	Present(b *gitboard.Board, cards ...gitboard.Card) ([]view.Task, error)
	Presenter(b *gitboard.Board, count int) (func(*view.Task, *gitboard.Card), error)
}

// Waits says what cards wait for.
type Waits interface {
	Candidates(b *gitboard.Board, cards ...gitboard.Card) [][]waits.Candidate
	Confirm(ctx context.Context, candidates []waits.Candidate) ([]view.Wait, error)
	For(ctx context.Context, card gitboard.Card) ([]view.Wait, error)
	OnBlockers(b *gitboard.Board, card gitboard.Card) []waits.Candidate
}

// Worktrees holds the tasks' worktrees and branches.
type Worktrees interface {
	Behind(w worktrees.Worktree) (int, error)
	Lookup(task schema.TaskID) (worktrees.Worktree, bool, error)
}
