package attempts

import (
	"context"

	"kangentic/adapters/session"
	"kangentic/gitboard"
	"kangentic/gitboard/repo"
	"kangentic/hooks/internal/changes"
	"kangentic/hooks/internal/checks"
	"kangentic/hooks/internal/engine"
	"kangentic/hooks/internal/records"
	"kangentic/hooks/internal/release"
	"kangentic/hooks/internal/tasklock"
	"kangentic/hooks/internal/view"
	"kangentic/schema"
)

// Board is the way to the board.
type Board interface {
	Find(ctx context.Context, name string) (*gitboard.Task, error)
	Update(ctx context.Context, decide func(*gitboard.Draft) error, attachments ...[]byte) ([]schema.Event, error)
	View(ctx context.Context, read func(*gitboard.Board) error) error
}

// Branches knows tasks' branches and bases.
type Branches interface {
	DefaultBases() []schema.Branch
}

// Cards joins cards with what this clone has of them.
type Cards interface {
	ChangedTasks(ctx context.Context, ids ...schema.TaskID) ([]view.Task, error)
	InUse(id schema.TaskID) bool
	Present(b *gitboard.Board, cards ...gitboard.Card) ([]view.Task, error)
}

// Changes reads what a task changes.
type Changes interface {
	Diff(ctx context.Context, name string, request changes.DiffRequest) (*changes.TaskDiff, error)
}

// Checks runs the team's checks.
type Checks interface {
	Verify(ctx context.Context, name string, progress checks.Progress) (checks.Verified, error)
}

// Consent knows what the person has approved.
type Consent interface {
	AgentNames() []schema.AgentName
	CheckPins(typed schema.Pins) (schema.Pins, error)
	DropUnapproved(column schema.Column, card gitboard.Card) (schema.Column, schema.Pins)
}

// Engine moves cards.
type Engine interface {
	Move(ctx context.Context, change engine.Change) (engine.Moved, error)
	WindDownUndone(ctx context.Context, events []schema.Event) error
}

// Landings knows which branches can be a base.
type Landings interface {
	CheckBase(ctx context.Context, base schema.Branch) error
}

// Records finds what sessions have left.
type Records interface {
	List(ctx context.Context, name string) ([]records.SessionPointer, error)
}

// Release gives up what a task uses in this clone.
type Release interface {
	StopSession(ctx context.Context, id schema.TaskID, options session.StopOptions) error
	Worktree(ctx context.Context, id schema.TaskID, options release.Options) error
}

// Repo is the git repository.
type Repo interface {
	CurrentBranch() (schema.Branch, error)
	Resolve(ref repo.Ref) (repo.Hash, error)
}

// Sessions holds the agents' sessions.
type Sessions interface {
	History(task schema.TaskID) ([]session.Record, error)
	Timeline(record session.Record) ([]session.Change, error)
}

// TaskLocks hands out tasks' locks.
type TaskLocks interface {
	With(id schema.TaskID, do func(*tasklock.Held) error) error
}
