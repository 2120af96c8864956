package task

import (
	"context"
	"fmt"

	"kangentic/gitboard"
	"kangentic/hooks/internal/engine"
	"kangentic/hooks/internal/view"
	"kangentic/schema"
)

// Cancel moves a task to Done as one that will not be done, and with it every task that has not started and waits for
// it. That is one command, so one undo brings them all back.
func (s *Service) Cancel(ctx context.Context, name, reason string) ([]view.Task, error) {
	task, err := s.Board.Find(ctx, name)
	if err != nil {
		return nil, err
	}
	var dependents []gitboard.Card
	draft := func(d *gitboard.Draft) error {
		dependents = d.Dependents(task.ID)
		return s.draftCancelWith(d, d.Current(task.ID).Card, dependents, reason)
	}
	moved, err := s.Engine.Move(ctx, engine.Change{Task: task.ID, Kind: engine.Quiet, Draft: draft})
	if err != nil {
		return nil, err
	}
	s.mentionAttempts(ctx, task.ID)
	var ids []schema.TaskID
	for _, card := range dependents {
		// A card that a teammate moved back to To Do may still have its agent here.
		if s.Cards.InUse(card.ID) {
			s.Notices.Warn(s.Engine.WindDown(ctx, card.ID, false))
		}
		ids = append(ids, card.ID)
	}
	others, err := s.Cards.ChangedTasks(ctx, ids...)
	return append([]view.Task{moved.Task}, others...), err
}

// draftCancelWith cancels the card itself last: undo moves the card of a command's last event back, with its agent.
func (s *Service) draftCancelWith(d *gitboard.Draft, card gitboard.Card, dependents []gitboard.Card, reason string) error {
	if d.Columns.Of(card.Column).Role == schema.RoleDone && !card.Canceled {
		return fmt.Errorf("%s is done, so it cannot be cancelled; move it back first", d.Describe(card))
	}
	if !s.Caller.IsPerson() {
		for _, affected := range append([]gitboard.Card{card}, dependents...) {
			if err := d.CheckFree(affected); err != nil {
				return err
			}
		}
	}
	for _, dependent := range dependents {
		if err := draftCancel(d, dependent.ID, fmt.Sprintf("It waited for %s, which was cancelled.", card.ID)); err != nil {
			return err
		}
	}
	if card.Canceled {
		return nil
	}
	return draftCancel(d, card.ID, reason)
}

func draftCancel(d *gitboard.Draft, id schema.TaskID, reason string) error {
	if err := d.Cancel(id, reason); err != nil {
		return err
	}
	done := d.Columns[len(d.Columns)-1]
	return d.Move(id, done, gitboard.Place{})
}
