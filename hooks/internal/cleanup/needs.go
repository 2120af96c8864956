package cleanup

import (
	"context"

	"kangentic/adapters"
	"kangentic/adapters/session"
	"kangentic/gitboard"
	"kangentic/hooks/internal/work"
	"kangentic/schema"
	"kangentic/worktrees"
)

// Board is the way to the board.
type Board interface {
	View(ctx context.Context, read func(*gitboard.Board) error) error
}

// Changes remembers what the person has read of tasks' diffs.
type Changes interface {
	Forget(ctx context.Context, task schema.TaskID) error
	Remembered(task schema.TaskID) string
}

// Landings records what has become of tasks' work.
type Landings interface {
	Record(ctx context.Context, id schema.TaskID) (work.Answer, error)
}

// Sessions holds the agents' sessions.
type Sessions interface {
	Latest(task schema.TaskID) (session.Record, bool, error)
	LogFiles(task schema.TaskID) ([]string, error)
	StaleTrust(task schema.TaskID) ([]adapters.Trust, error)
}

// Work describes tasks' work.
type Work interface {
	Answer(ctx context.Context, questions ...work.Question) ([]work.Answer, error)
	On(b *gitboard.Board) *work.Asker
}

// Worktrees holds the tasks' worktrees and branches.
type Worktrees interface {
	Landing() worktrees.Landing
	Lookup(task schema.TaskID) (worktrees.Worktree, bool, error)
	Remnants(ctx context.Context, task worktrees.Finished) ([]worktrees.Remnant, error)
	Tasks() ([]schema.TaskID, error)
}
