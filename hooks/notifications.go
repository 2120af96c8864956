package hooks

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"kangentic/gitboard"
	"kangentic/gitboard/private"
	"kangentic/hooks/internal/automation"
	"kangentic/schema"
)

// raise stores a notification, and shows it on the desktop.
func (p *Project) raise(ctx context.Context, task schema.TaskID, cause automation.Cause, title, body string) error {
	return p.raiseAll(ctx, automation.Notification{At: time.Now().UTC(), Task: task, Cause: cause, Title: title, Body: body})
}

// raiseAll shows only the last on the desktop: a pull can bring hundreds.
func (p *Project) raiseAll(ctx context.Context, notifications ...automation.Notification) error {
	if len(notifications) == 0 {
		return nil
	}
	err := automation.Inbox(p.repo.StateDir()).Append(notifications...)
	if p.config.DesktopNotifications {
		notifications[len(notifications)-1].ShowOnDesktop(ctx)
	}
	return err
}

// Notifications returns this clone's notifications, oldest first, and with thenClear forgets them.
func (p *Project) Notifications(ctx context.Context, thenClear bool) ([]automation.Notification, error) {
	if err := p.caller.needsPerson("notifications clear"); thenClear && err != nil {
		return nil, err
	}
	// Looking at the board is what finds out about a pull.
	if err := p.view(ctx, func(*gitboard.Board) error { return nil }); err != nil {
		return nil, err
	}
	inbox := automation.Inbox(p.repo.StateDir())
	read := inbox.Read
	if thenClear {
		read = inbox.Drain
	}
	notifications, err := read()
	return orEmpty(notifications), err
}

func noticeOf(e *schema.Event) automation.Notification {
	notice := automation.Notification{At: time.Now().UTC(), Task: e.Task, Title: e.Title}
	switch e.Kind {
	case schema.Moved:
		notice.Cause = automation.CauseGate
		notice.Body = gateNotice(e.To, e.Task)
	case schema.Commented:
		notice.Cause = automation.CauseComment
		notice.Body = fmt.Sprintf("%s commented: %.500s", gitboard.Byline(e), e.Text)
	default:
		notice.Cause = automation.CauseAssignment
		notice.Body = fmt.Sprintf("%s assigned it to %s", gitboard.Byline(e), e.Assignee)
	}
	return notice
}

// mentionAssignments is for this clone's own events. A person who hands a task to a teammate needs no telling.
func (p *Project) mentionAssignments(ctx context.Context, events []schema.Event) error {
	var notices []automation.Notification
	for i := range events {
		if e := &events[i]; e.Assignee != "" && e.Undoes == "" &&
			(e.Actor != schema.ActorPerson || e.By.Answers(e.Assignee) || slices.Contains(p.AgentNames(), agentNamed(e.Assignee))) {
			notices = append(notices, noticeOf(e))
		}
	}
	return p.raiseAll(ctx, notices...)
}

func agentNamed(assignee string) schema.AgentName {
	return schema.AgentName(strings.ToLower(strings.TrimPrefix(assignee, "@")))
}

// mentionArrivals tells the person of teammates' comments, assignments and gates on the tasks that concern them.
func (p *Project) mentionArrivals(ctx context.Context) error {
	events := slices.DeleteFunc(p.store.TakeArrivals(), func(e schema.Event) bool { return e.Clone == p.clone })
	if len(events) == 0 {
		return nil
	}
	me, _ := p.identity() // with no identity, only this clone's own tasks concern the person
	var news []schema.Event
	err := p.store.View(ctx, func(b *gitboard.Board) error {
		news = slices.DeleteFunc(slices.Clone(events), func(e schema.Event) bool {
			task := b.Task(e.Task)
			if e.Kind == schema.Moved && (task.Arrival() != e.ID || b.Columns.Of(task.Column).Kind != schema.KindGate) {
				return true
			}
			return task == nil || task.Deleted || !me.Answers(task.Assignee) &&
				!slices.ContainsFunc(task.Events, func(other schema.Event) bool { return other.Clone == p.clone || other.By == me })
		})
		return nil
	})
	if err != nil || len(news) == 0 {
		return err
	}
	gitboard.SortEvents(news)
	// A switch of branch can take a file away and bring it back.
	var notices []automation.Notification
	err = private.Lines[schema.EventID](filepath.Join(p.repo.StateDir(), "mentioned.jsonl")).Extend(func(told []schema.EventID) (fresh []schema.EventID) {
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
	return p.raiseAll(ctx, notices...)
}
