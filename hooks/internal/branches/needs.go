package branches

import (
	"context"

	"kangentic/gitboard"
	"kangentic/gitboard/repo"
	"kangentic/hooks/internal/view"
	"kangentic/hooks/internal/work"
	"kangentic/schema"
	"kangentic/worktrees"
)

// Board is the way to the board.
type Board interface {
	Find(ctx context.Context, name string) (*gitboard.Task, error)
}

// Cards joins cards with what this clone has of them.
type Cards interface {
	FormerTask(ctx context.Context, name string) (schema.TaskID, error)
	Task(ctx context.Context, id schema.TaskID) (view.Task, error)
}

// Landings records what has become of tasks' work.
type Landings interface {
	Record(ctx context.Context, id schema.TaskID) (work.Answer, error)
	RecordMerge(ctx context.Context, before *work.Answer, tip repo.Hash) error
}

// Work describes tasks' work.
type Work interface {
	DefaultBases() []schema.Branch
}

// Worktrees holds the tasks' worktrees and branches.
type Worktrees interface {
	Artifacts(task schema.TaskID) ([]worktrees.Artifacts, error)
	Diff(ctx context.Context, branch, base schema.Branch, path string) (patch string, untracked []string, err error)
	Lookup(task schema.TaskID) (worktrees.Worktree, bool, error)
	MergeWith(
		ctx context.Context, req worktrees.Request, author schema.Person, options worktrees.MergeOptions,
	) (worktrees.Merged, error)
	Tasks() ([]schema.TaskID, error)
}
