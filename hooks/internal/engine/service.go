// Package engine is the one way by which a card changes column. It plans a move, refuses what would fail, prepares
// the worktree, records the events, runs the rows, and starts or stops the agent. If the agent cannot start, it takes
// the move back.
package engine

import (
	"time"

	"kangentic/adapters/session"
	"kangentic/hooks/internal/agent"
	"kangentic/hooks/internal/block"
	"kangentic/hooks/internal/board"
	"kangentic/hooks/internal/branches"
	"kangentic/hooks/internal/cards"
	"kangentic/hooks/internal/consent"
	"kangentic/hooks/internal/inbox"
	"kangentic/hooks/internal/local"
	"kangentic/hooks/internal/notify"
	"kangentic/hooks/internal/policy"
	"kangentic/hooks/internal/release"
	"kangentic/hooks/internal/rows"
	"kangentic/hooks/internal/tasklock"
	"kangentic/hooks/internal/waits"
	"kangentic/schema"
	"kangentic/worktrees"
)

// Service moves cards for one caller.
type Service struct {
	Agent     *agent.Service
	Block     *block.Service
	Board     *board.Service
	Branches  *branches.Service
	Cards     *cards.Service
	Consent   *consent.Service
	Inbox     *inbox.Service
	Release   *release.Service
	Rows      *rows.Service
	Sessions  *session.Store
	TaskLocks *tasklock.Service
	Waits     *waits.Service
	Worktrees *worktrees.Manager

	Caller  policy.Caller
	Clone   local.Clone
	Config  *schema.Config
	Locks   local.Locks
	Notices notify.Sink
	Pending local.Pending
	Shifts  local.Shifts
	Now     func() time.Time
	// Detach starts a process that outlives this one.
	Detach local.Detach
	// Unattended is true where no person reads the notices.
	Unattended bool
}
