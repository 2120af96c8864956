// Package records reads what sessions and automations have left behind: pointers, conversations, usage, logs and
// crashes.
package records

import (
	"time"

	"kangentic/gitboard/repo"
	"kangentic/hooks/internal/local"
	"kangentic/hooks/internal/notify"
	"kangentic/hooks/internal/policy"
)

// Service reads those records.
type Service struct {
	Board    Board
	Cards    Cards
	Repo     *repo.Repo
	Sessions Sessions

	Caller  policy.Caller
	Clone   local.Clone
	Notices notify.Sink
	Now     func() time.Time
}
