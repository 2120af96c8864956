// Package cards joins a card with what this clone has of its task: its session, its worktree and its pull request's
// status. Every Task that a front end gets is made here.
package cards

import (
	"kangentic/hooks/internal/local"
	"kangentic/hooks/internal/notify"
)

// Service turns cards into Tasks.
type Service struct {
	Board     Board
	Sessions  Sessions
	Store     Store
	Worktrees Worktrees

	Notices notify.Sink
	Pulls   local.Pulls
}
