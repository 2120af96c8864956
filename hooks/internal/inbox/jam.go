package inbox

import (
	"context"

	"kangentic/gitboard"
	"kangentic/hooks/internal/automation"
	"kangentic/hooks/internal/view"
	"kangentic/schema"
)

// MentionJam tells the person that a card's decided move can never get room, once for each decision.
func (s *Service) MentionJam(ctx context.Context, card gitboard.Card, decision schema.Event) error {
	fresh, err := s.markMentioned([]schema.Event{decision})
	if len(fresh) == 0 || err != nil {
		return err
	}
	body := "waits for " + view.JammedWait(card.Heading.Name).String()
	return s.Post(ctx, automation.Notification{
		Task: card.ID, Cause: automation.CauseJam, Title: card.Title, Body: body, Since: card.Since,
	})
}
