package advance

import (
	"context"
	"errors"

	"kangentic/gitboard"
	"kangentic/hooks/internal/engine"
	"kangentic/hooks/internal/tasklock"
	"kangentic/hooks/internal/waits"
	"kangentic/schema"
)

// clearJams lets cards that wait for each other's places swap them. It tells the person of those that it cannot free.
func (s *Service) clearJams(ctx context.Context) error {
	line, free, err := s.findWaitingForRoom(ctx)
	if err != nil || len(line) == 0 {
		return err
	}
	var ring []waits.Turn
	err = s.Board.View(ctx, func(b *gitboard.Board) error {
		ring = waits.FindRing(b, free)
		return nil
	})
	if err != nil {
		return err
	}
	if len(ring) == 0 {
		return s.MentionJams(ctx, line)
	}
	// These moves change the board, so any other ring gets a pass of its own.
	var failures []error
	for _, turn := range ring {
		err := s.TaskLocks.With(turn.Card.ID, func(task *tasklock.Held) error { return s.swap(ctx, task, turn) })
		failures = append(failures, err)
	}
	return errors.Join(failures...)
}

// findWaitingForRoom returns this clone's cards that head for a full column, the longest waiting first.
// Those in free wait for nothing else.
func (s *Service) findWaitingForRoom(ctx context.Context) (line, free []schema.TaskID, err error) {
	var cards []gitboard.Card
	var candidates [][]waits.Candidate
	err = s.Board.View(ctx, func(b *gitboard.Board) error {
		cards = nil
		for _, id := range s.Waits.InLine(b) {
			if card, _ := b.Card(id); waits.LacksRoom(b, card) {
				cards = append(cards, card)
			}
		}
		candidates = s.Waits.Candidates(b, cards...)
		return nil
	})
	if err != nil {
		return nil, nil, err
	}
	for i, card := range cards {
		holds, err := s.Waits.Confirm(ctx, waits.Holding(candidates[i]))
		if err != nil {
			return nil, nil, err
		}
		line = append(line, card.ID)
		if len(holds) == 0 {
			free = append(free, card.ID)
		}
	}
	return line, free, nil
}

// swap makes one move of a ring, unless the card has moved or been sent elsewhere since the ring was found.
func (s *Service) swap(ctx context.Context, task *tasklock.Held, turn waits.Turn) error {
	_, err := task.Locate(ctx)
	if errors.Is(err, tasklock.ErrMovedOn) {
		return nil
	}
	if err != nil {
		return err
	}
	if task.Card.Column != turn.Card.Column || task.Card.Heading != turn.Card.Heading {
		return nil
	}
	draft := func(d *gitboard.Draft) error {
		widened := *d.Columns.Of(turn.Card.Heading)
		widened.WIPLimit = turn.Limit
		return d.Move(task.ID, &widened, gitboard.Place{})
	}
	return s.makeMove(ctx, task, engine.Change{Task: task.ID, Kind: engine.Decided, Draft: draft, Swaps: true})
}

// MentionJams tells the person, once, of each of the cards that will never get room unless they step in.
func (s *Service) MentionJams(ctx context.Context, ids []schema.TaskID) error {
	var jammed []*gitboard.Task
	err := s.Board.View(ctx, func(b *gitboard.Board) error {
		jammed = nil
		for _, id := range ids {
			if card, _ := b.Card(id); waits.IsInJam(b, &card) {
				jammed = append(jammed, b.Task(id))
			}
		}
		return nil
	})
	failures := []error{err}
	for _, task := range jammed {
		failures = append(failures, s.Inbox.MentionJam(ctx, task.Card, waits.DecisionOf(task)))
	}
	return errors.Join(failures...)
}
