// Package agent talks to a task's live agent: it sends messages and comments, shows the terminal, and pauses or waits
// for it. Only a move starts one.
package agent

import (
	"time"

	"kangentic/hooks/internal/local"
	"kangentic/hooks/internal/notify"
	"kangentic/hooks/internal/policy"
	"kangentic/schema"
)

// Service talks to agents.
type Service struct {
	Board    Board
	Cards    Cards
	Edit     Edit
	Records  Records
	Sessions Sessions

	Caller    policy.Caller
	Clone     local.Clone
	DetachKey schema.ControlKey
	Locks     local.Locks
	Notices   notify.Sink
	Now       func() time.Time
}
