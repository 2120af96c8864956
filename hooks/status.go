package hooks

import (
	"context"

	"kangentic/hooks/internal/automation"
	"kangentic/hooks/internal/local"
	"kangentic/hooks/internal/status"
)

// Viewpoint says which part of the board someone is looking at.
type Viewpoint = status.Viewpoint

// Overview is what a live board shows. It reads only the cards in reach, so that its cost hardly grows with the board.
type Overview = status.Overview

// Stack is a column with the cards that pass the filter, in order.
type Stack = status.Stack

// Card is a task with the further indicators of a live board.
type Card = status.Card

// Status is how this clone stands.
type Status = status.Status

// Stray is a session that still runs for a card that someone else has moved on.
type Stray = status.Stray

// Shift is what a move that is under way does to a card's agent. Meanwhile its session's state would mislead.
type Shift = local.Shift

// Sharing says how far this clone's changes have got.
type Sharing = status.Sharing

// Notifications returns the notifications that have not ended, oldest first, and with thenClear forgets them.
func (p *Project) Notifications(ctx context.Context, thenClear bool) ([]automation.Notification, error) {
	return p.rooms.Status.Notifications(ctx, thenClear)
}

// Status reports on sharing, the layout and sessions.
func (p *Project) Status(ctx context.Context) (Status, error) {
	defer p.rooms.Purge.MentionRemains(ctx) // reading the board is what finds a new purge
	return p.rooms.Status.Status(ctx)
}

// Sharing counts the changes that teammates do not have yet.
func (p *Project) Sharing(ctx context.Context) (Sharing, error) {
	return p.rooms.Status.Sharing(ctx)
}
