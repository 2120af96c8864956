package inbox

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"kangentic/gitboard"
	"kangentic/gitboard/private"
	"kangentic/hooks/internal/automation"
	"kangentic/hooks/internal/config"
	"kangentic/schema"
)

func noticeOf(e *schema.Event) automation.Notification {
	notice := automation.Notification{At: time.Now().UTC(), Task: e.Task, Title: e.Title}
	switch e.Kind {
	case schema.Moved:
		notice.Cause = automation.CauseGate
		notice.Body = GateNotice(e.To, e.Task)
	case schema.Commented:
		notice.Cause = automation.CauseComment
		notice.Body = fmt.Sprintf("%s commented: %.500s", gitboard.Byline(e), e.Text)
	default:
		notice.Cause = automation.CauseAssignment
		notice.Body = fmt.Sprintf("%s assigned it to %s", gitboard.Byline(e), e.Assignee)
	}
	return notice
}

func agentNamed(assignee string) schema.AgentName {
	return schema.AgentName(strings.ToLower(strings.TrimPrefix(assignee, "@")))
}

func GateNotice(gate string, id schema.TaskID) string {
	return "waits in " + gate + " for `kangentic approve " + string(id) + "` or `reject`"
}

// Raise stores a notification, and shows it on the desktop.
func (s *Service) Raise(ctx context.Context, task schema.TaskID, cause automation.Cause, title, body string) error {
	return s.raiseAll(ctx, automation.Notification{At: s.Now().UTC(), Task: task, Cause: cause, Title: title, Body: body})
}

// raiseAll shows only the last on the desktop: a pull can bring hundreds.
func (s *Service) raiseAll(ctx context.Context, notifications ...automation.Notification) error {
	if len(notifications) == 0 {
		return nil
	}
	err := automation.Inbox(s.Clone.Home).Append(notifications...)
	if s.Config.DesktopNotifications {
		notifications[len(notifications)-1].ShowOnDesktop(ctx)
	}
	return err
}

// MentionAssignments is for this clone's own events. A person who hands a task to a teammate needs no telling.
func (s *Service) MentionAssignments(ctx context.Context, events []schema.Event) error {
	var notices []automation.Notification
	for i := range events {
		if e := &events[i]; e.Assignee != "" && e.Undoes == "" &&
			(e.Actor != schema.ActorPerson || e.By.Answers(e.Assignee) || slices.Contains(config.Catalog(s.Config).Names(), agentNamed(e.Assignee))) {
			notices = append(notices, noticeOf(e))
		}
	}
	return s.raiseAll(ctx, notices...)
}

// MentionArrivals tells the person of teammates' comments, assignments and gates on the tasks that concern them.
func (s *Service) MentionArrivals(ctx context.Context) error {
	events := slices.DeleteFunc(s.Store.TakeArrivals(), func(e schema.Event) bool { return e.Clone == s.Clone.ID })
	if len(events) == 0 {
		return nil
	}
	me, _ := s.Identity() // with no identity, only this clone's own tasks concern the person
	var news []schema.Event
	err := s.Store.View(ctx, func(b *gitboard.Board) error {
		news = slices.DeleteFunc(slices.Clone(events), func(e schema.Event) bool {
			task := b.Task(e.Task)
			if e.Kind == schema.Moved && (task.Arrival() != e.ID || b.Columns.Of(task.Column).Kind != schema.KindGate) {
				return true
			}
			return task == nil || task.Deleted || !me.Answers(task.Assignee) &&
				!slices.ContainsFunc(task.Events, func(other schema.Event) bool { return other.Clone == s.Clone.ID || other.By == me })
		})
		return nil
	})
	if err != nil || len(news) == 0 {
		return err
	}
	gitboard.SortEvents(news)
	// A switch of branch can take a file away and bring it back.
	var notices []automation.Notification
	err = private.Lines[schema.EventID](s.Clone.Home.Mentioned()).Extend(func(told []schema.EventID) (fresh []schema.EventID) {
		slices.Sort(told)
		for i := range news {
			if _, known := slices.BinarySearch(told, news[i].ID); !known {
				fresh = append(fresh, news[i].ID)
				notices = append(notices, noticeOf(&news[i]))
			}
		}
		return fresh
	})
	if err != nil {
		return err
	}
	return s.raiseAll(ctx, notices...)
}
