package advance

import (
	"context"

	"kangentic/adapters/session"
	"kangentic/gitboard"
	"kangentic/gitboard/repo"
	"kangentic/hooks/internal/engine"
	"kangentic/hooks/internal/tasklock"
	"kangentic/hooks/internal/view"
	"kangentic/hooks/internal/waits"
	"kangentic/schema"
)

// Block blocks cards.
type Block interface {
	Card(ctx context.Context, id schema.TaskID, why func(gitboard.Card) string) error
}

// Board is the way to the board.
type Board interface {
	Update(ctx context.Context, decide func(*gitboard.Draft) error, attachments ...[]byte) ([]schema.Event, error)
	View(ctx context.Context, read func(*gitboard.Board) error) error
}

// Branches knows tasks' branches and bases.
type Branches interface {
	DefaultBases() []schema.Branch
}

// Engine moves cards.
type Engine interface {
	MoveHeld(ctx context.Context, task *tasklock.Held, change engine.Change) (engine.Moved, error)
}

// Inbox raises notifications.
type Inbox interface {
	MentionJam(ctx context.Context, card gitboard.Card, decision schema.Event) error
}

// Release stops sessions and removes worktrees.
type Release interface {
	StopSession(ctx context.Context, id schema.TaskID, options session.StopOptions) error
}

// Repo is the git repository.
type Repo interface {
	Resolve(ref repo.Ref) (repo.Hash, error)
	Upstream(b schema.Branch) (repo.Upstream, bool)
}

// Store holds the board's events.
type Store interface {
	Stamp() string
}

// TaskLocks hands out tasks' locks.
type TaskLocks interface {
	Take(id schema.TaskID) (*tasklock.Held, error)
	With(id schema.TaskID, act func(*tasklock.Held) error) error
}

// Waits says what cards wait for.
type Waits interface {
	Candidates(b *gitboard.Board, cards ...gitboard.Card) [][]waits.Candidate
	Confirm(ctx context.Context, candidates []waits.Candidate) ([]view.Wait, error)
	HeldBack(ctx context.Context, card gitboard.Card) ([]view.Wait, error)
	InLine(b *gitboard.Board) []schema.TaskID
}
