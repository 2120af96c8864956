package checks

import (
	"context"

	"kangentic/gitboard"
	"kangentic/schema"
	"kangentic/worktrees"
)

// Variables works out a task's variables.
type Variables interface {
	Of(ctx context.Context, card gitboard.Card) (schema.Variables, error)
}

// Worktrees holds the tasks' worktrees.
type Worktrees interface {
	Lookup(task schema.TaskID) (worktrees.Worktree, bool, error)
}
