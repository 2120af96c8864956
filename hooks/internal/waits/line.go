package waits

import (
	"cmp"
	"context"
	"slices"
	"time"

	"kangentic/gitboard"
	"kangentic/hooks/internal/local"
	"kangentic/schema"
)

// waiter is a card whose move is pending in this clone. Another clone's cards are not in line: it may never move them.
type waiter struct {
	card gitboard.Card
	// since is when its move was decided.
	since time.Time
}

func waiterOf(task *gitboard.Task) waiter {
	decision := DecisionOf(task)
	return waiter{card: task.Card, since: decision.When()}
}

// compare puts the longest waiting first.
func (w waiter) compare(other waiter) int {
	return cmp.Or(w.since.Compare(other.since), cmp.Compare(w.card.ID, other.card.ID))
}

// InLine returns the tasks whose move is pending in this clone, the longest waiting first.
func (s *Service) InLine(b *gitboard.Board) []schema.TaskID {
	var ids []schema.TaskID
	for _, w := range s.line(b) {
		ids = append(ids, w.card.ID)
	}
	return ids
}

func (s *Service) line(b *gitboard.Board) []waiter {
	var line []waiter
	for _, id := range s.Pending.All()[local.PendingMove] {
		task := b.Task(id)
		if task == nil {
			// The task has left the board. It stays in line so that its pending move is dropped.
			line = append(line, waiter{card: gitboard.Card{ID: id}})
			continue
		}
		line = append(line, waiterOf(task))
	}
	slices.SortFunc(line, waiter.compare)
	return line
}

// FindRoom is CheckRoom before a move. It returns the cards ahead, for the same check under the lock that records it.
func (s *Service) FindRoom(ctx context.Context, id schema.TaskID, to *gitboard.Column) ([]schema.TaskID, error) {
	ahead, err := s.aheadOf(ctx, id, to)
	if err != nil {
		return nil, err
	}
	if len(ahead) == 0 {
		return nil, nil
	}
	err = s.Board.View(ctx, func(b *gitboard.Board) error { return CheckRoom(b, to, ahead) })
	return ahead, err
}

// CheckRoom refuses a column that is full, or whose free places go to the cards ahead.
func CheckRoom(b *gitboard.Board, to *gitboard.Column, ahead []schema.TaskID) error {
	if to.WIPLimit == 0 {
		return nil
	}
	taken := b.CountIn(to)
	for _, id := range ahead {
		card, _ := b.Card(id)
		if headsFor(b, card, to) {
			taken++
		}
	}
	if taken >= to.WIPLimit {
		return gitboard.FullError{Column: to}
	}
	return nil
}

// aheadOf returns the cards that get room in a column before this one does.
func (s *Service) aheadOf(ctx context.Context, id schema.TaskID, to *gitboard.Column) ([]schema.TaskID, error) {
	if to.WIPLimit == 0 {
		return nil, nil
	}
	var earlier []waiter
	err := s.Board.View(ctx, func(b *gitboard.Board) error {
		earlier = s.earlierInLine(b, id, to)
		return nil
	})
	if err != nil {
		return nil, err
	}
	var ahead []schema.TaskID
	for _, w := range earlier {
		if len(ahead) == to.WIPLimit {
			break
		}
		holds, err := s.HeldBack(ctx, w.card)
		if err != nil || len(holds) > 0 {
			continue // a card that cannot go yet gives up its place, and its own move reports any error
		}
		ahead = append(ahead, w.card.ID)
	}
	return ahead, nil
}

// earlierInLine returns the cards that have waited longer for a column than this one. If it has not waited, all have.
func (s *Service) earlierInLine(b *gitboard.Board, id schema.TaskID, to *gitboard.Column) []waiter {
	line := slices.DeleteFunc(s.line(b), func(w waiter) bool { return !headsFor(b, w.card, to) })
	task := b.Task(id)
	if task == nil || !headsFor(b, task.Card, to) {
		return line
	}
	place, _ := slices.BinarySearchFunc(line, waiterOf(task), waiter.compare)
	return line[:place]
}

func headsFor(b *gitboard.Board, card gitboard.Card, to *gitboard.Column) bool {
	return card.IsHeading() && !card.Deleted && b.Columns.Of(card.Heading).Is(to)
}
