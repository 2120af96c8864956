// Package waits says what a card waits for: other tasks, its workflow, or room in a column.
package waits

import (
	"kangentic/hooks/internal/board"
	"kangentic/hooks/internal/branches"
	"kangentic/hooks/internal/local"
	"kangentic/worktrees"
)

// Service works out what cards wait for.
type Service struct {
	Board     *board.Service
	Branches  *branches.Service
	Worktrees *worktrees.Manager

	Clone   local.Clone
	Pending local.Pending
}
