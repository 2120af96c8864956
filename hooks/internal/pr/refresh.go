package pr

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"kangentic/gitboard"
	"kangentic/gitboard/private"
	"kangentic/hooks/internal/github"
	"kangentic/hooks/internal/local"
	"kangentic/hooks/internal/view"
	"kangentic/schema"
)

const (
	usualPace     = 2 * time.Minute
	unsettledPace = 30 * time.Second
	// closedPace is for a pull request that could still be reopened.
	closedPace   = time.Hour
	betweenCalls = 10 * time.Second
	// unsettledLimit ends the quick pace for a check that never finishes.
	unsettledLimit = 30 * time.Minute
	// staleAfter is how long an open pull request's status outlives a gh that has stopped answering.
	staleAfter = 10 * time.Minute
	// doneFollowedFor keeps the questions, and the file, from growing with the board's age.
	doneFollowedFor = 14 * 24 * time.Hour
)

// RefreshPullRequests asks gh, in one call at most, about the tasks that are due, and says when to call again.
// It is for a front end that stays open: a missing gh, network, login or GitHub remote is no error.
func (s *Service) RefreshPullRequests(ctx context.Context) (next time.Duration, err error) {
	f, err := s.findForge(ctx)
	if err != nil {
		return usualPace, s.forgetStale()
	}
	unlock, locked, err := private.TryLock(s.Clone.Home.PullRequestRefreshLock())
	if err != nil {
		return usualPace, err
	}
	defer unlock()
	if !locked { // another process is asking, and Watch reports what it learns
		return unsettledPace, nil
	}
	cards, err := s.followedCards(ctx, f)
	if err != nil {
		return usualPace, err
	}
	due, next := dueBatch(s.Pulls.Read(), cards, s.Now())
	if next > 0 {
		return next, nil
	}
	err = s.learn(ctx, f, due)
	if _, quiet := errors.AsType[unanswered](err); quiet && ctx.Err() == nil {
		return usualPace, s.forgetStale()
	} else if err != nil {
		return usualPace, err
	}
	if cards, err = s.followedCards(ctx, f); err != nil { // some have gained a link
		return usualPace, err
	}
	_, next = dueBatch(s.Pulls.Read(), cards, s.Now())
	return max(next, betweenCalls), nil
}

// PullRequests asks gh about every followed task now, and returns those that have a pull request.
func (s *Service) PullRequests(ctx context.Context) (tasks []view.Task, err error) {
	f, err := s.findForge(ctx)
	if err != nil {
		return nil, err
	}
	cards, err := s.followedCards(ctx, f)
	if err != nil {
		return nil, err
	}
	records := s.Pulls.Read()
	unmerged := slices.DeleteFunc(slices.Clone(cards), func(card gitboard.Card) bool {
		_, ever := untilDue(records.Of(&card), s.Now())
		return !ever
	})
	for batch := range slices.Chunk(unmerged, github.Batch) {
		if err := s.learn(ctx, f, batch); err != nil {
			return nil, errors.Join(err, s.forgetStale())
		}
	}
	err = s.Board.View(ctx, func(b *gitboard.Board) error {
		var linked []gitboard.Card
		for _, asked := range cards {
			if card, _ := b.Card(asked.ID); card.PullRequest != "" {
				linked = append(linked, card)
			}
		}
		tasks, err = s.Cards.Present(b, linked...)
		return err
	})
	return tasks, err
}

// followedCards lists the cards that have a link or a branch, but for those long done, and forgets the others.
func (s *Service) followedCards(ctx context.Context, f forge) (cards []gitboard.Card, err error) {
	followed := map[schema.TaskID]bool{}
	err = s.Board.View(ctx, func(b *gitboard.Board) error {
		cards = nil
		for _, ref := range b.ColumnRefs() {
			done := b.Columns.Of(ref).Role == schema.RoleDone
			for card := range b.Cards(ref) {
				if _, askable := f.question(&card); askable && (!done || time.Since(card.UpdatedAt) < doneFollowedFor) {
					cards = append(cards, card)
					followed[card.ID] = true
				}
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return cards, s.forgetPulls(func(id schema.TaskID, record local.PullRecord) bool {
		return !followed[id] && time.Since(record.AskedAt) > staleAfter
	})
}

// forgetStale drops what may no longer be true, since "ready" from yesterday would mislead.
func (s *Service) forgetStale() error {
	return s.forgetPulls(func(_ schema.TaskID, record local.PullRecord) bool {
		return record.Status != nil && !record.Status.State.Ended() && time.Since(record.AskedAt) > staleAfter
	})
}

// forgetPulls writes nothing if there is nothing to forget.
func (s *Service) forgetPulls(unwanted func(schema.TaskID, local.PullRecord) bool) error {
	for id, record := range s.Pulls.Read() {
		if unwanted(id, record) {
			return s.Pulls.Change(func(records local.PullRecords) { maps.DeleteFunc(records, unwanted) })
		}
	}
	return nil
}

// untilDue is the time until a record is due, which is negative if it is overdue. A merged pull request never is.
func untilDue(r local.PullRecord, now time.Time) (wait time.Duration, ever bool) {
	pace := usualPace
	switch {
	case r.Status == nil:
	case r.Status.State == schema.PullRequestMerged:
		return 0, false
	case r.Status.State == schema.PullRequestClosed:
		pace = closedPace
	case r.AskedAt.Sub(r.UnsettledSince) < unsettledLimit:
		pace = unsettledPace
	}
	if r.AskedAt.After(now) { // the clock was set back
		return 0, true
	}
	return pace - now.Sub(r.AskedAt), true
}

// dueBatch returns a batch of cards to ask about, the most overdue first, and the time until the first is due.
// It takes those that are nearly due along, so that the cards come to share one call.
func dueBatch(records local.PullRecords, cards []gitboard.Card, now time.Time) (batch []gitboard.Card, next time.Duration) {
	next = usualPace
	waits := map[schema.TaskID]time.Duration{}
	var linked, unlinked []gitboard.Card
	for _, card := range cards {
		wait, ever := untilDue(records.Of(&card), now)
		if !ever {
			continue
		}
		next = min(next, wait)
		waits[card.ID] = wait
		switch {
		case wait >= unsettledPace:
		case card.PullRequest != "":
			linked = append(linked, card)
		default:
			unlinked = append(unlinked, card)
		}
	}
	first := func(count int, cards []gitboard.Card) []gitboard.Card {
		slices.SortStableFunc(cards, func(a, b gitboard.Card) int { return cmp.Compare(waits[a.ID], waits[b.ID]) })
		return cards[:min(count, len(cards))]
	}
	// Each kind is sure of half the batch, so that thousands of branches do not hold up the badges.
	batch = first(max(github.Batch/2, github.Batch-len(unlinked)), linked)
	return append(batch, first(github.Batch-len(batch), unlinked)...), next
}
