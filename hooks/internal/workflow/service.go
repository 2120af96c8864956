// Package workflow holds the commands that make, change, start and pause a workflow: a set of tasks that start each
// other. Reading one is in query, and moving its tasks on is in advance.
package workflow

import (
	"kangentic/hooks/internal/local"
	"kangentic/hooks/internal/notify"
	"kangentic/hooks/internal/policy"
)

// Service carries out those commands for one caller.
type Service struct {
	Advance   Advance
	Board     Board
	Engine    Engine
	Query     Query
	Release   Release
	Sessions  Sessions
	TaskLocks TaskLocks

	Caller  policy.Caller
	Notices notify.Sink
	Pending local.Pending
}
