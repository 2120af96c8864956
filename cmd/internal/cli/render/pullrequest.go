package render

import (
	"kangentic/hooks"
	"kangentic/schema"
)

// PullRequestLine is a task's link, after its badge if it has one.
func PullRequestLine(task *hooks.Task) string {
	if status := task.PullRequestStatus; status != nil {
		return status.Badge() + "  " + string(status.URL)
	}
	return string(task.PullRequest)
}

// Badge is a pull request's number and state. It is empty if status is nil.
func (p Painter) Badge(status *hooks.PullRequestStatus) string {
	if status == nil || status.State != schema.PullRequestOpen {
		return p.Faint(status.Badge())
	}
	switch status.Readiness {
	case schema.MergeReady:
		return p.Color(Green, status.Badge())
	case schema.ChecksRunning, schema.ChecksQueued:
		return p.Color(Yellow, status.Badge())
	case schema.MergeBlocked, schema.MergeConflicting:
		return p.Color(Red, status.Badge())
	default:
		return status.Badge()
	}
}
