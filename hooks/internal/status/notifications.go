package status

import (
	"context"
	"slices"

	"kangentic/gitboard"
	"kangentic/hooks/internal/automation"
	"kangentic/schema"
)

// Notifications returns the notifications that have not ended, oldest first, and with thenClear forgets them.
func (s *Service) Notifications(ctx context.Context, thenClear bool) ([]automation.Notification, error) {
	inbox := automation.Inbox(s.Clone.Home)
	read := inbox.Read
	if thenClear {
		if err := s.Caller.NeedsPerson(schema.OpNotificationsClear.Action()); err != nil {
			return nil, err
		}
		read = inbox.Drain
	}
	// Reading the board raises the notifications of what a pull has brought.
	err := s.Board.View(ctx, func(*gitboard.Board) error { return nil })
	if err != nil {
		return nil, err
	}
	stored, err := read()
	if err != nil {
		return nil, err
	}
	return s.withoutEnded(ctx, stored)
}

// ClearNotifications forgets some notifications, and returns them. Each name is a notification's id, or a task for
// all of its notifications. If a name is neither, nothing is cleared.
func (s *Service) ClearNotifications(ctx context.Context, names ...string) ([]automation.Notification, error) {
	if err := s.Caller.NeedsPerson(schema.OpNotificationsClear.Action()); err != nil {
		return nil, err
	}
	standing, err := s.Notifications(ctx, false)
	if err != nil {
		return nil, err
	}
	chosen := map[automation.NotificationID]bool{}
	for _, name := range names {
		named, err := s.notificationsNamed(ctx, standing, name)
		if err != nil {
			return nil, err
		}
		for _, n := range named {
			chosen[n.ID] = true
		}
	}
	err = automation.Inbox(s.Clone.Home).Keep(func(all []automation.Notification) []automation.Notification {
		return slices.DeleteFunc(all, func(n automation.Notification) bool { return chosen[n.WithID().ID] })
	})
	return slices.DeleteFunc(standing, func(n automation.Notification) bool { return !chosen[n.ID] }), err
}

func (s *Service) notificationsNamed(
	ctx context.Context, all []automation.Notification, name string,
) ([]automation.Notification, error) {
	at := slices.IndexFunc(all, func(n automation.Notification) bool { return string(n.ID) == name })
	if at >= 0 {
		return all[at : at+1], nil
	}
	var id schema.TaskID
	err := s.Board.View(ctx, func(b *gitboard.Board) error {
		task, err := b.FindEvenDeleted(name)
		if err != nil {
			return schema.Unknown.Lookupf("notification", name, "%q names no notification and no one task; %s lists their ids",
				name, schema.OpNotifications.Action())
		}
		id = task.ID
		return nil
	})
	return slices.DeleteFunc(slices.Clone(all), func(n automation.Notification) bool { return n.Task != id }), err
}

// withoutEnded returns those of the stored notifications whose cause lasts, each with its ID.
func (s *Service) withoutEnded(ctx context.Context, stored []automation.Notification) ([]automation.Notification, error) {
	standing := []automation.Notification{}
	if len(stored) == 0 {
		return standing, nil
	}
	err := s.Board.View(ctx, func(b *gitboard.Board) error {
		subjects, err := s.subjectsOf(b, stored)
		standing = standing[:0]
		for _, n := range stored {
			about := subjects[n.Task]
			if n.Title == "" && about != nil {
				n.Title = about.task.Title
			}
			if isNews(n) || about.stillCauses(n) {
				standing = append(standing, n.WithID())
			}
		}
		return err
	})
	return standing, err
}

// subjectsOf reads the tasks on the board that notifications with a lasting cause are about.
func (s *Service) subjectsOf(b *gitboard.Board, all []automation.Notification) (map[schema.TaskID]*subject, error) {
	var cards []gitboard.Card
	read := map[schema.TaskID]bool{}
	for _, n := range all {
		if isNews(n) || read[n.Task] {
			continue
		}
		read[n.Task] = true
		if card, known := b.Card(n.Task); known && !card.Deleted {
			cards = append(cards, card)
		}
	}
	tasks, err := s.Cards.PresentForAttention(b, cards...)
	subjects := make(map[schema.TaskID]*subject, len(tasks))
	for i := range tasks {
		subjects[tasks[i].ID] = &subject{task: &tasks[i], since: cards[i].Since}
	}
	return subjects, err
}
