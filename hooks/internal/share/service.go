// Package share exchanges the board's changes with the team: commit, sync and discard.
package share

import (
	"kangentic/gitboard/layout"
	"kangentic/gitboard/repo"
	"kangentic/gitboard/store"
	"kangentic/hooks/internal/board"
	"kangentic/hooks/internal/engine"
	"kangentic/hooks/internal/local"
	"kangentic/hooks/internal/notify"
	"kangentic/hooks/internal/policy"
)

// Service shares changes.
type Service struct {
	Board  *board.Service
	Engine *engine.Service
	Repo   *repo.Repo
	Store  *store.Store

	Caller   policy.Caller
	Clone    local.Clone
	Identity local.Identity
	Layout   *layout.State
	Notices  notify.Sink
}
