package land

import (
	"context"
	"slices"

	"kangentic/gitboard"
	"kangentic/hooks/internal/waits"
	"kangentic/schema"
)

// entry is a task in the line.
type entry struct {
	Subject
	// after holds the entries that must land first.
	after []*entry
	fixes int
	// mending is true while its agent has it.
	mending bool
	// result is set once it has left the line.
	result *LandedTask
}

// line is the tasks of one command on their way to their bases.
type line struct {
	*run
	entries []*entry
	done    Line
	menders menders
}

func (s *Service) land(ctx context.Context, names []string, options Options) (Line, error) {
	r, err := s.begin(options)
	if err != nil {
		return nil, err
	}
	ctx = options.gitContext(ctx)
	l := &line{run: r, done: Line{}}
	err = s.Board.View(ctx, func(b *gitboard.Board) (err error) {
		l.entries, err = lineUp(b, names)
		return err
	})
	if err != nil {
		return nil, err
	}
	if err := l.checkMessage(); err != nil {
		return nil, err
	}
	l.askAhead(ctx)
	err = l.work(ctx)
	return l.done, err
}

func (l *line) checkMessage() error {
	switch {
	case l.options.Message == "":
		return nil
	case len(l.entries) > 1:
		return schema.Invalid.Errorf("message", "a message is for one task; land the tasks one by one, or leave it out")
	case l.options.Strategy == schema.LandRebase && l.options.Via != schema.LandPR:
		return schema.Invalid.Errorf("message", "a rebase keeps each commit's own message; "+
			"leave the message out, or land with --squash or --merge")
	}
	return nil
}

// lineUp keeps the order of the names, except that a task comes after those that it waits for or is stacked on.
func lineUp(b *gitboard.Board, names []string) ([]*entry, error) {
	if len(names) == 0 {
		return nil, schema.Invalid.Errorf("tasks", "name the tasks to land")
	}
	var cards []gitboard.Card
	entries := map[schema.TaskID]*entry{}
	for _, name := range names {
		task, err := b.Find(name)
		if err != nil {
			return nil, err
		}
		cards = append(cards, task.Card)
		entries[task.ID] = &entry{Subject: subjectOf(b, &task.Card)}
	}
	var ordered []*entry
	// leadsTo holds, for each card that has been met, the nearest entries at or before it.
	leadsTo := map[schema.TaskID][]*entry{}
	var place func(gitboard.Card) []*entry
	place = func(card gitboard.Card) []*entry {
		if found, met := leadsTo[card.ID]; met {
			return found
		}
		leadsTo[card.ID] = nil // two tasks may have been given each other's branch
		var before []*entry
		for _, earlier := range predecessors(b, card) {
			before = append(before, place(earlier)...)
		}
		if e := entries[card.ID]; e != nil {
			e.after = before
			ordered = append(ordered, e)
			before = []*entry{e}
		}
		leadsTo[card.ID] = slices.DeleteFunc(slices.Clone(ordered), func(e *entry) bool { return !slices.Contains(before, e) })
		return leadsTo[card.ID]
	}
	for _, card := range cards {
		place(card)
	}
	return ordered, nil
}

func predecessors(b *gitboard.Board, card gitboard.Card) []gitboard.Card {
	earlier := waits.BlockersOf(b, card)
	if owner, found := ownerOfBase(b, &card, card.Base); found {
		earlier = append(earlier, owner)
	}
	return earlier
}

// ownerOfBase returns the task that a card is stacked on.
func ownerOfBase(b *gitboard.Board, card *gitboard.Card, base schema.Branch) (gitboard.Card, bool) {
	if base == "" || base == card.Branch {
		return gitboard.Card{}, false
	}
	owner, found := gitboard.OwnerOf(b, base)
	return owner, found && !owner.Deleted && owner.Branch != owner.Base
}

func subjectOf(b *gitboard.Board, card *gitboard.Card) Subject {
	return Subject{Task: card.ID, ShortID: b.ShortID(card.ID), Title: card.Title}
}

// askAhead puts every question about uncommitted files at the start, so that a person can leave a long line alone.
func (l *line) askAhead(ctx context.Context) {
	if len(l.entries) == 1 || l.options.Offer == nil || l.options.Commit {
		return
	}
	for _, e := range l.entries {
		a := l.attempt(e)
		if err := a.getReady(ctx); err != nil && a.result.Files != nil {
			a.explain(ctx, err)
			l.leave(e, a.result)
		}
	}
}

// work lands the entries until none is left. One that its agent is mending lets the others pass.
func (l *line) work(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	defer l.menders.wait()
	defer cancel()
	for len(l.done) < len(l.entries) {
		if err := context.Cause(ctx); err != nil {
			return err
		}
		l.takeBackMended()
		if next := l.next(); next != nil {
			l.turn(ctx, next)
		} else if len(l.done) < len(l.entries) {
			l.awaitMender(ctx)
		}
	}
	return nil
}

func (l *line) next() *entry {
	isInLine := func(e *entry) bool { return e.result == nil }
	for _, e := range l.entries {
		if isInLine(e) && !e.mending && !slices.ContainsFunc(e.after, isInLine) {
			return e
		}
	}
	return nil
}

func (l *line) turn(ctx context.Context, e *entry) {
	a := l.attempt(e)
	for _, earlier := range e.after {
		if earlier.result.Outcome != Landed && earlier.result.Outcome != Empty {
			a.result.stop(Skipped, schema.Conflict.Errorf("", "it comes after %s, which has not landed; "+
				"land that first, or this alone with %s", earlier.Name(), schema.OpLand.On(e.typed())))
			l.leave(e, a.result)
			return
		}
	}
	err := a.land(ctx)
	if err != nil && ctx.Err() != nil {
		return
	}
	if err != nil {
		a.explain(ctx, err)
	}
	if a.problem != nil && l.options.Fix && e.fixes < maxFixes {
		l.handOver(ctx, e, a)
		return
	}
	l.leave(e, a.result)
}

func (l *line) leave(e *entry, result LandedTask) {
	result.Fixes = e.fixes
	e.result = &result
	l.done = append(l.done, result)
	if l.options.Finished != nil {
		l.options.Finished(result)
	}
}
