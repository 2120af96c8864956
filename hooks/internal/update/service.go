// Package update brings a task's base into its branch, and has the task's author resolve a conflict.
package update

import (
	"kangentic/hooks/internal/local"
	"kangentic/hooks/internal/notify"
	"kangentic/hooks/internal/policy"
	"kangentic/hooks/internal/redact"
)

// Service updates branches for one caller.
type Service struct {
	Author    Author
	Board     Board
	Branches  Branches
	Landings  Landings
	Sessions  Sessions
	Work      Work
	Worktrees Worktrees

	Caller   policy.Caller
	Clone    local.Clone
	Identity local.Identity
	Locks    local.Locks
	Notices  notify.Sink
	Purges   redact.Watch
}
