package status

import (
	"context"

	"kangentic/gitboard"
	"kangentic/hooks/internal/automation"
	"kangentic/hooks/internal/view"
	"kangentic/schema"
)

// Notifications returns this clone's notifications, oldest first, and with thenClear forgets them.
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
	notifications, err := read()
	return view.OrEmpty(notifications), err
}
