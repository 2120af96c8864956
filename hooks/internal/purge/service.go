// Package purge erases a task that holds a secret: from the board, from git's history and from this clone's state.
// It also does this clone's part of a teammate's purge.
package purge

import (
	"kangentic/gitboard/layout"
	"kangentic/gitboard/repo"
	"kangentic/hooks/internal/local"
	"kangentic/hooks/internal/notify"
	"kangentic/hooks/internal/policy"
	"kangentic/hooks/internal/redact"
)

// Service purges tasks.
type Service struct {
	Board     Board
	Cards     Cards
	Changes   Changes
	Engine    Engine
	Repo      *repo.Repo
	Sessions  Sessions
	Store     Store
	Tasks     Tasks
	Worktrees Worktrees

	Caller  policy.Caller
	Clone   local.Clone
	Layout  *layout.State
	Notices notify.Sink
	Pulls   local.Pulls
	Watch   redact.Watch
}
