// Package threads keeps the threads of a code review: comments on lines of a task's work, their replies, and whether
// they are resolved. It finds each thread's lines again as the code changes. It tells no agent of anything.
package threads

import (
	"context"

	"kangentic/adapters/session"
	"kangentic/gitboard"
	"kangentic/gitboard/repo"
	"kangentic/hooks/internal/changes"
	"kangentic/hooks/internal/local"
	"kangentic/hooks/internal/notify"
	"kangentic/hooks/internal/policy"
	"kangentic/schema"
)

// Service reads and writes threads.
type Service struct {
	Board    Board
	Changes  Changes
	Repo     *repo.Repo
	Sessions Sessions

	Caller  policy.Caller
	Clone   local.Clone
	Notices notify.Sink
}

// Board is the way to the board.
type Board interface {
	Find(ctx context.Context, name string) (*gitboard.Task, error)
	Update(ctx context.Context, decide func(*gitboard.Draft) error, attachments ...[]byte) ([]schema.Event, error)
}

// Sessions holds the agents' sessions.
type Sessions interface {
	History(task schema.TaskID) ([]session.Record, error)
}

// Changes knows the two sides of a task's diff.
type Changes interface {
	Ends(ctx context.Context, name string) (changes.Ends, error)
}
