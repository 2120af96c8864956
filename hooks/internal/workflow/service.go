// Package workflow holds the commands that make, change, start and pause a workflow: a set of tasks that start each
// other. Reading one is in query, and moving its tasks on is in advance.
package workflow

import (
	"kangentic/adapters/session"
	"kangentic/hooks/internal/advance"
	"kangentic/hooks/internal/board"
	"kangentic/hooks/internal/engine"
	"kangentic/hooks/internal/local"
	"kangentic/hooks/internal/notify"
	"kangentic/hooks/internal/policy"
	"kangentic/hooks/internal/query"
	"kangentic/hooks/internal/release"
	"kangentic/hooks/internal/tasklock"
)

// Service carries out those commands for one caller.
type Service struct {
	Advance   *advance.Service
	Board     *board.Service
	Engine    *engine.Service
	Query     *query.Service
	Release   *release.Service
	Sessions  *session.Store
	TaskLocks *tasklock.Service

	Caller  policy.Caller
	Notices notify.Sink
	Pending local.Pending
}
