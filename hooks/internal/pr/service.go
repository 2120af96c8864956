// Package pr opens, links and follows the pull requests of tasks.
package pr

import (
	"time"

	"kangentic/gitboard/layout"
	"kangentic/gitboard/repo"
	"kangentic/hooks/internal/board"
	"kangentic/hooks/internal/branches"
	"kangentic/hooks/internal/cards"
	"kangentic/hooks/internal/edit"
	"kangentic/hooks/internal/local"
	"kangentic/hooks/internal/notify"
	"kangentic/hooks/internal/policy"
	"kangentic/worktrees"
)

// Service deals with pull requests.
type Service struct {
	// AutomaticBoard records what is no deed of the caller.
	AutomaticBoard *board.Service
	Board          *board.Service
	Branches       *branches.Service
	Cards          *cards.Service
	Edit           *edit.Service
	Repo           *repo.Repo
	Worktrees      *worktrees.Manager

	Caller  policy.Caller
	Clone   local.Clone
	Layout  *layout.State
	Notices notify.Sink
	Now     func() time.Time
	Pulls   local.Pulls
}
