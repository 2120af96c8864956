// Package rows runs a column's automations for a task: it checks a row's guards and its approval, does what the row
// says, and logs the outcome. Which rows are due is for its callers to say.
package rows

import (
	"context"
	"time"

	"kangentic/gitboard/layout"
	"kangentic/hooks/internal/automation"
	"kangentic/hooks/internal/local"
	"kangentic/hooks/internal/notify"
	"kangentic/hooks/internal/policy"
	"kangentic/hooks/internal/tasklock"
	"kangentic/hooks/internal/view"
	"kangentic/schema"
)

// Service runs rows.
type Service struct {
	Board     Board
	Checks    Checks
	Inbox     Inbox
	Records   Records
	Sessions  Sessions
	TaskLocks TaskLocks
	Variables Variables
	Worktrees Worktrees
	Mover     Mover
	Caller    policy.Caller
	Clone     local.Clone
	Config    *schema.Config
	Layout    *layout.State
	Notices   notify.Sink
	Now       func() time.Time
	// Unattended is true where no person reads the notices.
	Unattended bool
}

// Mover carries out a row that moves its card. That move runs rows in its turn.
type Mover interface {
	// MoveByRow moves a card to a column, or with no name to the next one.
	MoveByRow(
		ctx context.Context, task *tasklock.Held, column string, message automation.HeldMessage,
	) (view.Task, error)
}

// Log writes a run to the log. It only warns: the row has had its effect, whether or not that can be written down.
func (s *Service) Log(run automation.Run, status automation.Status, detail string) {
	run.Status = status
	run.Detail = detail
	if err := automation.OpenRunLog(s.Clone.Home).Add(run); err != nil {
		s.Notices.Warnf("write the run log: %v", err)
	}
}

// LogOutcome changes the status of a run that is in the log.
func (s *Service) LogOutcome(id automation.RunID, status automation.Status, detail string) {
	s.Log(automation.Run{ID: id}, status, detail)
}

// Alert tells the person at the terminal of a failure. When there is none, it leaves a notification too.
func (s *Service) Alert(ctx context.Context, task *tasklock.Held, failure error) {
	s.Notices.Warn(failure)
	if s.Unattended {
		ctx = context.WithoutCancel(ctx)
		err := s.Inbox.Raise(ctx, task.ID, automation.CauseFailure, task.Card.Title, failure.Error())
		s.Notices.Warn(err)
	}
}
