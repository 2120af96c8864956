package work

import (
	"context"

	"kangentic/gitboard"
	"kangentic/hooks/internal/view"
	"kangentic/schema"
	"kangentic/worktrees"
)

// Rivalry asks which other tasks one task's work conflicts with. The first question is about that task.
type Rivalry []Question

// AskRivals returns the Rivalry of a card with the other open tasks of its base.
func (s *Service) AskRivals(b *gitboard.Board, card gitboard.Card) Rivalry {
	asker := s.On(b)
	rivalry := Rivalry{asker.Ask(&card)}
	if card.Branch == "" {
		return rivalry
	}
	others := gitboard.Having(b, func(other *gitboard.Card) bool {
		return other.Branch != "" && !gitboard.AreAlternatives(other, &card) && !other.Canceled
	})
	for i := range others {
		if question := asker.Ask(&others[i]); question.Base.Name == rivalry[0].Base.Name {
			rivalry = append(rivalry, question)
		}
	}
	return rivalry
}

// AddDetails fills in the parts of a task's work that take runs of git for that one task.
func (s *Service) AddDetails(ctx context.Context, work *view.Work, rivalry Rivalry) error {
	uncommitted, err := s.Worktrees.Uncommitted(ctx, rivalry[0].Card.ID)
	if err != nil {
		return err
	}
	work.Uncommitted = &uncommitted
	if work.Files == 0 {
		rivalry = rivalry[:1]
	}
	work.ConflictsWith, err = s.conflicts(ctx, rivalry)
	return err
}

func (s *Service) conflicts(ctx context.Context, rivalry Rivalry) ([]schema.TaskID, error) {
	answers, err := s.Answer(ctx, rivalry...)
	if err != nil {
		return nil, err
	}
	others := answers[1:]
	findings := make([]worktrees.Finding, len(others))
	for i := range others {
		findings[i] = others[i].Finding
	}
	conflicting, err := s.Worktrees.Conflicting(ctx, answers[0].Finding, findings)
	if err != nil {
		return nil, err
	}
	ids := make([]schema.TaskID, len(conflicting))
	for n, i := range conflicting {
		ids[n] = others[i].Card.ID
	}
	return ids, nil
}
