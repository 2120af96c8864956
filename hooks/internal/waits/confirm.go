package waits

import (
	"context"

	"kangentic/gitboard"
	"kangentic/hooks/internal/view"
	"kangentic/hooks/internal/work"
	"kangentic/schema"
)

// Candidate is a wait as far as the board can tell. Only git knows whether a finished task's work has landed.
type Candidate struct {
	wait view.Wait
	// question is about that work. It is nil for a wait that is certain.
	question *work.Question
}

// Confirm returns the candidates that are true waits. It may ask git, so call it with the board's lock released.
// With an error, it returns those that are certain.
func (s *Service) Confirm(ctx context.Context, candidates []Candidate) ([]view.Wait, error) {
	waits, err := s.ConfirmAll(ctx, [][]Candidate{candidates})
	return waits[0], err
}

// ConfirmAll is Confirm for the candidates of many cards. It asks git about them all at once.
func (s *Service) ConfirmAll(ctx context.Context, candidates [][]Candidate) ([][]view.Wait, error) {
	var questions []work.Question
	for _, ofCard := range candidates {
		for i := range ofCard {
			if question := ofCard[i].question; question != nil {
				questions = append(questions, *question)
			}
		}
	}
	answers, err := s.Work.Answer(ctx, questions...)

	confirmed := make([][]view.Wait, len(candidates))
	for n, ofCard := range candidates {
		confirmed[n] = []view.Wait{}
		for i := range ofCard {
			wait := ofCard[i].wait
			if ofCard[i].question == nil {
				confirmed[n] = append(confirmed[n], wait)
				continue
			}
			if err != nil {
				continue
			}
			answer := &answers[0]
			answers = answers[1:]
			if answer.HoldsUp() {
				confirmed[n] = append(confirmed[n], view.WaitForWork(wait, answer.Branch, s.Work.Describe(answer)))
			}
		}
	}
	return confirmed, err
}

// Unlanded returns a card's waits for the work of finished tasks, even if the card has started.
func (s *Service) Unlanded(ctx context.Context, card gitboard.Card) ([]view.Wait, error) {
	var candidates []Candidate
	err := s.Board.View(ctx, func(b *gitboard.Board) error {
		candidates = nil
		for _, candidate := range onTasks(b, s.Work.On(b), &card) {
			if candidate.question != nil {
				candidates = append(candidates, candidate)
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return s.Confirm(ctx, candidates)
}

// onTasks returns a candidate for each task that a card comes after, unless that is done and has no work.
func onTasks(b *gitboard.Board, asker *work.Asker, card *gitboard.Card) []Candidate {
	var candidates []Candidate
	blockers := BlockersOf(b, *card)
	for i := range blockers {
		blocker := new(gitboard.StandIn(b, blockers[i]))
		candidate := Candidate{wait: view.Wait{Task: blocker.ID, Title: blocker.Title}}
		switch {
		case blocker.Canceled:
			candidate.wait.Kind = view.WaitTaskCanceled
		case b.Columns.Of(blocker.Column).Role != schema.RoleDone:
			candidate.wait.Kind = view.WaitTaskUnfinished
		case blocker.HasWork():
			candidate.question = new(asker.AskFor(card, blocker))
			candidate.wait.Base = candidate.question.Base.Name
		default:
			continue
		}
		candidate.wait.ShortID = b.ShortID(blocker.ID)
		candidates = append(candidates, candidate)
	}
	return candidates
}
