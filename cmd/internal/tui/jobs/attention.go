package jobs

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"kangentic/hooks"
)

// ClearNotification forgets one notification.
func ClearNotification(n hooks.Notification) Job {
	do := func(ctx context.Context, p *hooks.Project) (string, error) {
		_, err := p.Attend().ClearNotifications(ctx, string(n.ID))
		return "Cleared the notification.", err
	}
	return Job{Key: "inbox", ChangesCursor: true, Do: do}
}

// ResumeAll resumes the sessions that a restart interrupted.
func ResumeAll() Job {
	do := func(ctx context.Context, p *hooks.Project) (string, error) {
		all, err := p.Attend().ResumeAll(ctx)
		if err != nil || len(all) == 0 {
			return "No session was interrupted.", err
		}
		var failures, others []string
		for _, each := range all {
			if each.Outcome == hooks.ResumeFailed {
				failures = append(failures, fmt.Sprintf("%s failed: %s", each.Task.ShortID, each.Reason))
			} else {
				others = append(others, fmt.Sprintf("%s %s", each.Task.ShortID, each.Outcome))
			}
		}
		if len(failures) > 0 {
			return "", errors.New(strings.Join(append(failures, others...), "; "))
		}
		return strings.Join(others, ", ") + ".", nil
	}
	return Job{Do: do}
}
