package purge

import (
	"context"

	"kangentic/adapters/session"
	"kangentic/gitboard"
	"kangentic/gitboard/store"
	"kangentic/hooks/internal/task"
	"kangentic/schema"
	"kangentic/worktrees"
)

// Board is the way to the board.
type Board interface {
	Update(ctx context.Context, decide func(*gitboard.Draft) error, attachments ...[]byte) ([]schema.Event, error)
	View(ctx context.Context, read func(*gitboard.Board) error) error
}

// Cards knows what a task uses in this clone.
type Cards interface {
	InUse(id schema.TaskID) bool
}

// Changes remembers what the person has read of tasks' diffs.
type Changes interface {
	Forget(ctx context.Context, task schema.TaskID) error
}

// Engine moves cards.
type Engine interface {
	WindDown(ctx context.Context, id schema.TaskID, force bool) error
}

// Sessions runs the agents.
type Sessions interface {
	Latest(task schema.TaskID) (session.Record, bool, error)
}

// Store holds the board's events.
type Store interface {
	Purge(ctx context.Context, task schema.TaskID, standIns map[schema.ChangePath][]byte) error
	Purges() []store.Purge
	UpdatePurge(purge store.Purge) error
}

// Tasks takes tasks off the board.
type Tasks interface {
	Delete(ctx context.Context, name string, force bool) (task.Deletion, error)
}

// Worktrees holds the tasks' checkouts.
type Worktrees interface {
	Landing() worktrees.Landing
	Lookup(task schema.TaskID) (worktrees.Worktree, bool, error)
	Tasks() ([]schema.TaskID, error)
	RecordedBase(task schema.TaskID) (schema.Branch, error)
	RenameRecordedBase(task schema.TaskID, from, to schema.Branch) error
}
