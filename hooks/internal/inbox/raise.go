package inbox

import (
	"context"
	"fmt"
	"time"

	"kangentic/gitboard"
	"kangentic/hooks/internal/automation"
	"kangentic/schema"
)

// Raise stores a notification, and shows it on the desktop.
func (s *Service) Raise(ctx context.Context, task schema.TaskID, cause automation.Cause, title, body string) error {
	return s.raiseAll(ctx, automation.Notification{At: s.Now().UTC(), Task: task, Cause: cause, Title: title, Body: body})
}

// raiseAll shows only the last on the desktop: a pull can bring hundreds.
func (s *Service) raiseAll(ctx context.Context, notifications ...automation.Notification) error {
	if len(notifications) == 0 {
		return nil
	}
	// One that cannot be stored is still worth showing.
	err := automation.Inbox(s.Clone.Home).Append(notifications...)
	if s.Config.DesktopNotifications {
		notifications[len(notifications)-1].ShowOnDesktop(ctx)
	}
	return err
}

// raiseEvents raises a notification for each event: a move to a gate, a comment or an assignment.
func (s *Service) raiseEvents(ctx context.Context, events []schema.Event) error {
	notifications := make([]automation.Notification, len(events))
	for i := range events {
		notifications[i] = notificationOf(&events[i], s.Now())
	}
	return s.raiseAll(ctx, notifications...)
}

func notificationOf(e *schema.Event, now time.Time) automation.Notification {
	notification := automation.Notification{At: now.UTC(), Task: e.Task, Title: e.Title}
	switch e.Kind {
	case schema.Moved:
		notification.Cause = automation.CauseGate
		notification.Body = GateNotice(e.To, e.Task)
	case schema.Commented:
		notification.Cause = automation.CauseComment
		notification.Body = fmt.Sprintf("%s commented: %.500s", gitboard.Byline(e), e.Text)
	default:
		notification.Cause = automation.CauseAssignment
		notification.Body = fmt.Sprintf("%s assigned it to %s", gitboard.Byline(e), e.Assignee)
	}
	return notification
}

// GateNotice is the body of the notification that a card has reached a gate.
func GateNotice(gate string, id schema.TaskID) string {
	return fmt.Sprintf("waits in %s for %s or `%s`", gate, schema.OpApprove.On(id), schema.OpReject)
}
