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

// Waiter is a card in the line of those whose move this clone owes. Another clone's are left out: it may never make them.
type Waiter struct {
	gitboard.Card
	// since is when its move was decided.
	since time.Time
}

func waiterOf(task *gitboard.Task) Waiter {
	w := Waiter{Card: task.Card}
	for _, e := range task.Events {
		if slices.Contains([]schema.EventKind{schema.RunFinished, schema.Approved, schema.Rejected, schema.Deferred}, e.Kind) {
			w.since = e.At
		}
	}
	return w
}

func headsFor(b *gitboard.Board, card gitboard.Card, to *gitboard.Column) bool {
	return card.IsHeading() && !card.Deleted && b.Columns.Of(card.Heading).Is(to)
}

// CheckRoom refuses a column whose free places, if it has any, are due to the cards ahead.
func CheckRoom(b *gitboard.Board, to *gitboard.Column, ahead []schema.TaskID) error {
	if to.WIPLimit == 0 {
		return nil
	}
	taken := b.CountIn(to)
	for _, id := range ahead {
		if card, _ := b.Card(id); headsFor(b, card, to) {
			taken++
		}
	}
	if taken >= to.WIPLimit {
		return gitboard.FullError{Column: to}
	}
	return nil
}

func (w Waiter) compare(other Waiter) int {
	return cmp.Or(w.since.Compare(other.since), cmp.Compare(w.ID, other.ID))
}

// Line returns the cards whose move this clone owes, the longest waiting first.
func (s *Service) Line(b *gitboard.Board) (line []Waiter) {
	for _, id := range s.Pending.All()[local.PendingMove] {
		if task := b.Task(id); task != nil {
			line = append(line, waiterOf(task))
		} else {
			line = append(line, Waiter{Card: gitboard.Card{ID: id}}) // its debt is still to be settled
		}
	}
	slices.SortFunc(line, Waiter.compare)
	return line
}

// aheadOf returns the cards that get room in a column before this one does.
func (s *Service) aheadOf(ctx context.Context, id schema.TaskID, to *gitboard.Column) (ahead []schema.TaskID, err error) {
	if to.WIPLimit == 0 {
		return nil, nil
	}
	var earlier []Waiter
	err = s.Board.View(ctx, func(b *gitboard.Board) error {
		earlier = slices.DeleteFunc(s.Line(b), func(w Waiter) bool { return !headsFor(b, w.Card, to) })
		if task := b.Task(id); task != nil && headsFor(b, task.Card, to) {
			at, _ := slices.BinarySearchFunc(earlier, waiterOf(task), Waiter.compare)
			earlier = earlier[:at]
		}
		return nil
	})
	// Git may have to be asked, so the board's lock is not held.
	for _, w := range earlier {
		if len(ahead) == to.WIPLimit {
			break
		}
		// One that cannot go yet keeps nobody waiting, and its own move reports any error.
		if holds, err := s.HeldBack(ctx, w.Card); len(holds) == 0 && err == nil {
			ahead = append(ahead, w.ID)
		}
	}
	return ahead, err
}

// FindRoom is checkRoom before a move. It returns the cards ahead, for the same check under the lock that records it.
func (s *Service) FindRoom(ctx context.Context, id schema.TaskID, to *gitboard.Column) ([]schema.TaskID, error) {
	ahead, err := s.aheadOf(ctx, id, to)
	if err != nil || len(ahead) == 0 {
		return nil, err
	}
	return ahead, s.Board.View(ctx, func(b *gitboard.Board) error { return CheckRoom(b, to, ahead) })
}

// InLine returns the tasks whose move is pending in this clone, the longest waiting first.
func (s *Service) InLine(b *gitboard.Board) []schema.TaskID {
	var ids []schema.TaskID
	for _, w := range s.Line(b) {
		ids = append(ids, w.ID)
	}
	return ids
}
