// Package task holds the commands that put a card in a column or take it off the board: add, move, spawn, retry,
// approve, cancel, undo, delete and transfer. Each words its request as a Change, which the engine carries out.
package task

import (
	"time"

	"kangentic/adapters/session"
	"kangentic/gitboard/layout"
	"kangentic/gitboard/repo"
	"kangentic/gitboard/store"
	"kangentic/hooks/internal/agent"
	"kangentic/hooks/internal/board"
	"kangentic/hooks/internal/branches"
	"kangentic/hooks/internal/cards"
	"kangentic/hooks/internal/consent"
	"kangentic/hooks/internal/engine"
	"kangentic/hooks/internal/inbox"
	"kangentic/hooks/internal/local"
	"kangentic/hooks/internal/notify"
	"kangentic/hooks/internal/policy"
	"kangentic/hooks/internal/records"
	"kangentic/hooks/internal/tasklock"
	"kangentic/hooks/internal/waits"
	"kangentic/schema"
)

// Service carries out those commands for one caller.
type Service struct {
	Agent     *agent.Service
	Board     *board.Service
	Branches  *branches.Service
	Cards     *cards.Service
	Consent   *consent.Service
	Engine    *engine.Service
	Inbox     *inbox.Service
	Records   *records.Service
	Repo      *repo.Repo
	Sessions  *session.Store
	Store     *store.Store
	TaskLocks *tasklock.Service
	Waits     *waits.Service

	Caller   policy.Caller
	Clone    local.Clone
	Config   *schema.Config
	Layout   *layout.State
	Notices  notify.Sink
	Pending  local.Pending
	Ports    local.Ports
	Requests local.DeleteRequests
	Now      func() time.Time
}
