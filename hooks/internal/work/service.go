// Package work says how tasks' work stands to their bases. Every front end, readiness, workflows and `merge` go by it.
// It joins what the board records with what git shows, and records nothing: that is for the room landings.
package work

import (
	"context"

	"kangentic/gitboard/layout"
	"kangentic/gitboard/repo"
	"kangentic/hooks/internal/local"
	"kangentic/hooks/internal/notify"
	"kangentic/schema"
	"kangentic/worktrees"
)

// Service describes tasks' work.
type Service struct {
	Repo      *repo.Repo
	Worktrees Worktrees

	Clone   local.Clone
	Config  *schema.Config
	Layout  *layout.State
	Notices notify.Sink
}

// Worktrees holds the tasks' worktrees and branches.
type Worktrees interface {
	Clashes(ctx context.Context, base schema.Branch, contenders []worktrees.Contender) ([][]worktrees.Clash, error)
	Survey(ctx context.Context, questions []worktrees.Question) ([]worktrees.Finding, error)
	Uncommitted(ctx context.Context, task schema.TaskID) (int, error)
}
