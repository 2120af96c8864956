// Package query reads tasks, columns, workflows and the history. It changes nothing.
package query

import (
	"kangentic/gitboard/repo"
	"kangentic/hooks/internal/board"
	"kangentic/hooks/internal/cards"
	"kangentic/hooks/internal/local"
	"kangentic/hooks/internal/notify"
	"kangentic/hooks/internal/policy"
	"kangentic/hooks/internal/waits"
	"kangentic/worktrees"
)

// Service answers those questions.
type Service struct {
	Board     *board.Service
	Cards     *cards.Service
	Repo      *repo.Repo
	Waits     *waits.Service
	Worktrees *worktrees.Manager

	Caller   policy.Caller
	Clone    local.Clone
	Notices  notify.Sink
	Pending  local.Pending
	Requests local.DeleteRequests
}
