// Package cards joins a card with what this clone has of its task: its session, its worktree and its pull request's
// status. Every Task that a front end gets is made here.
package cards

import (
	"kangentic/adapters/session"
	"kangentic/gitboard/store"
	"kangentic/hooks/internal/board"
	"kangentic/hooks/internal/local"
	"kangentic/hooks/internal/notify"
	"kangentic/worktrees"
)

// Service turns cards into Tasks.
type Service struct {
	Board     *board.Service
	Sessions  *session.Store
	Store     *store.Store
	Worktrees *worktrees.Manager

	Notices notify.Sink
	Pulls   local.Pulls
}
