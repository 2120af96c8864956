// Package proc runs a task's background processes, such as dev servers, and reserves their ports.
package proc

import (
	"time"

	"kangentic/hooks/internal/board"
	"kangentic/hooks/internal/cards"
	"kangentic/hooks/internal/inbox"
	"kangentic/hooks/internal/local"
	"kangentic/hooks/internal/notify"
	"kangentic/hooks/internal/policy"
	"kangentic/worktrees"
)

// Service controls processes.
type Service struct {
	Board     *board.Service
	Cards     *cards.Service
	Inbox     *inbox.Service
	Worktrees *worktrees.Manager

	Caller  policy.Caller
	Clone   local.Clone
	Locks   local.Locks
	Notices notify.Sink
	Now     func() time.Time
	Ports   local.Ports
}
