// Package status says how the whole clone stands: what is unshared, what needs a person, and what a live board shows.
package status

import (
	"kangentic/adapters/session"
	"kangentic/gitboard/layout"
	"kangentic/gitboard/repo"
	"kangentic/gitboard/store"
	"kangentic/hooks/internal/board"
	"kangentic/hooks/internal/cards"
	"kangentic/hooks/internal/consent"
	"kangentic/hooks/internal/local"
	"kangentic/hooks/internal/notify"
	"kangentic/hooks/internal/policy"
	"kangentic/schema"
	"kangentic/worktrees"
)

// Service reports on the clone.
type Service struct {
	Board     *board.Service
	Cards     *cards.Service
	Consent   *consent.Service
	Repo      *repo.Repo
	Sessions  *session.Store
	Store     *store.Store
	Worktrees *worktrees.Manager

	Caller   policy.Caller
	Clone    local.Clone
	Config   *schema.Config
	Layout   *layout.State
	Notices  notify.Sink
	Requests local.DeleteRequests
	Shifts   local.Shifts
}
