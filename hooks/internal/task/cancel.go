package task

import (
	"context"
	"fmt"

	"kangentic/gitboard"
	"kangentic/hooks/internal/engine"
	"kangentic/hooks/internal/view"
	"kangentic/schema"
)

// Cancel moves a task to Done as one that will not be done, and with it every task that has not started
// and waits for it.
func (s *Service) Cancel(ctx context.Context, name, reason string) ([]view.Task, error) {
	task, err := s.Board.Find(ctx, name)
	if err != nil {
		return nil, err
	}
	cards, err := s.cardsToCancel(ctx, task.Card)
	if err != nil {
		return nil, err
	}
	var canceled []view.Task
	for _, card := range cards {
		why := reason
		if card.ID != task.ID {
			why = fmt.Sprintf("It waited for %s, which was cancelled.", task.ID)
		}
		draft := func(d *gitboard.Draft) error {
			if d.Current(card.ID).Canceled {
				return nil
			}
			return draftCancel(d, card.ID, why)
		}
		moved, err := s.Engine.Move(ctx, engine.Change{Task: card.ID, Kind: engine.Quiet, Draft: draft})
		if err != nil {
			return canceled, err
		}
		canceled = append(canceled, moved.Task)
	}
	return canceled, nil
}

// cardsToCancel returns the card and then those that wait for it, if the caller may cancel them all.
func (s *Service) cardsToCancel(ctx context.Context, card gitboard.Card) ([]gitboard.Card, error) {
	var cards []gitboard.Card
	err := s.Board.View(ctx, func(b *gitboard.Board) error {
		if b.Columns.Of(card.Column).Role == schema.RoleDone && !card.Canceled {
			return fmt.Errorf("%s is done, so it cannot be cancelled; move it back first", b.Describe(card))
		}
		cards = append([]gitboard.Card{card}, b.Dependents(card.ID)...)
		if s.Caller.IsPerson() {
			return nil
		}
		for _, card := range cards {
			if err := b.CheckFree(card); err != nil {
				return err
			}
		}
		return nil
	})
	return cards, err
}

func draftCancel(d *gitboard.Draft, id schema.TaskID, reason string) error {
	if err := d.Cancel(id, reason); err != nil {
		return err
	}
	done := d.Columns[len(d.Columns)-1]
	return d.Move(id, done, gitboard.Place{})
}
