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
	wait := view.Wait{Kind: view.WaitColumnFull, Column: card.Heading.Name, Jammed: true}
	return s.Raise(ctx, card.ID, automation.CauseWaiting, card.Title, "waits for "+wait.String())
}
