// Package task holds the commands that put a card in a column or take it off the board: add, move, spawn, retry,
// approve, cancel, undo, delete and transfer. Each words its request as a Change, which the engine carries out.
package task

import (
	"time"

	"kangentic/gitboard/layout"
	"kangentic/hooks/internal/local"
	"kangentic/hooks/internal/notify"
	"kangentic/hooks/internal/policy"
	"kangentic/schema"
)

// Service carries out those commands for one caller.
type Service struct {
	Agent     Agent
	Author    Author
	Board     Board
	Branches  Branches
	Cards     Cards
	Changes   Changes
	Consent   Consent
	Engine    Engine
	Inbox     Inbox
	Lander    Lander
	Landings  Landings
	Records   Records
	Repo      Repo
	Sessions  Sessions
	Store     Store
	TaskLocks Locks
	Waits     Waits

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
