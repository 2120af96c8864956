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
	if err := s.Caller.NeedsPerson(schema.OpNotificationsClear.Action()); thenClear && err != nil {
		return nil, err
	}
	// Looking at the board is what finds out about a pull.
	if err := s.Board.View(ctx, func(*gitboard.Board) error { return nil }); err != nil {
		return nil, err
	}
	inbox := automation.Inbox(s.Clone.Home)
	read := inbox.Read
	if thenClear {
		read = inbox.Drain
	}
	notifications, err := read()
	return view.OrEmpty(notifications), err
}
