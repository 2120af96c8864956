// Package branches deals with a task's branch and its base: which base it has, how the two differ, and merging them.
package branches

import (
	"kangentic/gitboard/layout"
	"kangentic/hooks/internal/local"
	"kangentic/hooks/internal/notify"
	"kangentic/hooks/internal/policy"
	"kangentic/hooks/internal/redact"
)

// Service compares and merges branches.
type Service struct {
	Board     Board
	Cards     Cards
	Landings  Landings
	Work      Work
	Worktrees Worktrees

	Caller   policy.Caller
	Clone    local.Clone
	Identity local.Identity
	Layout   *layout.State
	Locks    local.Locks
	Notices  notify.Sink
	Purges   redact.Watch
}
