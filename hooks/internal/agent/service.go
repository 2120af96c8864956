// Package agent talks to a task's live agent: it sends messages and comments, shows the terminal, and pauses or waits
// for it. Only a move starts one.
package agent

import (
	"kangentic/adapters/session"
	"kangentic/hooks/internal/board"
	"kangentic/hooks/internal/cards"
	"kangentic/hooks/internal/edit"
	"kangentic/hooks/internal/local"
	"kangentic/hooks/internal/notify"
	"kangentic/hooks/internal/policy"
	"kangentic/hooks/internal/records"
)

// Service talks to agents.
type Service struct {
	Board    *board.Service
	Cards    *cards.Service
	Edit     *edit.Service
	Records  *records.Service
	Sessions *session.Store

	Caller  policy.Caller
	Clone   local.Clone
	Locks   local.Locks
	Notices notify.Sink
}
