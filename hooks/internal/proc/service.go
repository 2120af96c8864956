// Package proc runs a task's background processes, such as dev servers, and reserves their ports.
package proc

import (
	"time"

	"kangentic/hooks/internal/local"
	"kangentic/hooks/internal/notify"
	"kangentic/hooks/internal/policy"
)

// Service controls processes.
type Service struct {
	Board     Board
	Cards     Cards
	Consent   Consent
	Inbox     Inbox
	Worktrees Worktrees

	Caller  policy.Caller
	Clone   local.Clone
	Locks   local.Locks
	Notices notify.Sink
	Now     func() time.Time
	Ports   local.Ports
}
