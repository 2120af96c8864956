package status

import (
	"time"

	"kangentic/hooks/internal/automation"
	"kangentic/hooks/internal/transition"
	"kangentic/hooks/internal/view"
	"kangentic/schema"
)

// isNews reports whether a notification tells of something that happened once. It stays until it is cleared.
func isNews(n automation.Notification) bool {
	switch n.Cause {
	case automation.CauseWaiting, automation.CauseStale, automation.CauseInterrupted, automation.CauseReadOnly,
		automation.CauseBlocked, automation.CauseGate, automation.CauseJam, automation.CauseRequest,
		automation.CauseHeld:
		return false
	}
	return n.Since.IsZero() // a failure may be a session's, or that of one message or automation
}

// subject is a task that a notification is about. It is nil if the task has left the board.
type subject struct {
	task *view.Task
	// since is that of its card.
	since time.Time
}

// stillCauses reports whether the task stands as it did when the notification was raised.
func (s *subject) stillCauses(n automation.Notification) bool {
	if s == nil {
		return false
	}
	task := s.task
	switch n.Cause {
	case automation.CauseRequest:
		return task.Needs(view.AttentionDelete) && datesFrom(n, task.Attention.Since)
	case automation.CauseBlocked:
		return task.Stage == view.IsBlocked && datesFrom(n, s.since)
	case automation.CauseGate:
		return (task.Stage == view.AtGate || task.IsOffered()) && datesFrom(n, s.since)
	case automation.CauseHeld:
		return task.Attention != nil && datesFrom(n, s.since)
	case automation.CauseJam:
		return task.Needs(view.AttentionJammed) && datesFrom(n, s.since)
	case automation.CauseReadOnly:
		return task.Session != nil && transition.ReadOnly(task.Session.Permission) && datesFrom(n, s.since)
	}
	if task.Session == nil || !datesFrom(n, task.Session.Since) {
		return false
	}
	switch n.Cause {
	case automation.CauseInterrupted:
		return task.Needs(view.AttentionInterrupted)
	case automation.CauseFailure:
		return task.Worktree != ""
	}
	staysPut := n.Column == "" || n.Column == task.Column
	return staysPut && task.Session.State != schema.SessionSuspended
}

// datesFrom reports whether a notification is about the state that began at since, and not about an earlier one.
func datesFrom(n automation.Notification, since time.Time) bool {
	if n.Since.IsZero() {
		return !since.After(n.At)
	}
	return since.Equal(n.Since)
}
