// Package records reads what sessions and automations have left behind: pointers, conversations, usage, logs and
// crashes.
package records

import (
	"time"

	"kangentic/adapters/session"
	"kangentic/gitboard/repo"
	"kangentic/hooks/internal/board"
	"kangentic/hooks/internal/cards"
	"kangentic/hooks/internal/local"
	"kangentic/hooks/internal/notify"
	"kangentic/hooks/internal/policy"
)

// Service reads those records.
type Service struct {
	Board    *board.Service
	Cards    *cards.Service
	Repo     *repo.Repo
	Sessions *session.Store

	Caller  policy.Caller
	Clone   local.Clone
	Notices notify.Sink
	Now     func() time.Time
}
