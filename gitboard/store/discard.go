package store

import (
	"context"
	"errors"
	"os"
	"slices"
	"time"

	"kangentic/gitboard/private"
	"kangentic/schema"
)

// Discardable returns the events that Discard would drop: all the unshared ones,
// or with a branch, those that wait on it. What the local board branch holds is git's to drop.
func (s *Store) Discardable(ctx context.Context, branch schema.Branch) ([]schema.Event, error) {
	var events []schema.Event
	err := s.locked(ctx, func(v *view) error {
		plan, err := v.planDiscard(branch)
		events = plan.events
		return err
	})
	return events, err
}

// Discard drops the events that Discardable returned, unless more have come
// since. It returns the path of a copy, from which they can still be read.
func (s *Store) Discard(ctx context.Context, branch schema.Branch, shown []schema.Event) (backup string, err error) {
	backup = s.home.Discarded(time.Now().UTC().Format("2006-01-02-150405-") + schema.RandomID(4))
	err = s.locked(ctx, func(v *view) error {
		plan, err := v.planDiscard(branch)
		if err != nil {
			return err
		}
		if !slices.EqualFunc(plan.events, shown, func(a, b schema.Event) bool { return a.ID == b.ID }) {
			return errors.New("the board changed meanwhile, so nothing was discarded; run the command again")
		}
		if err := private.Write(backup, schema.AppendEvents(nil, plan.events)); err != nil {
			return err
		}
		return v.discard(plan)
	})
	return backup, err
}

// discardPlan is what one discard drops.
type discardPlan struct {
	outbox      *outbox
	entries     []*outboxEntry
	withJournal bool
	events      []schema.Event
}

func (v *view) planDiscard(branch schema.Branch) (discardPlan, error) {
	o, unsent, err := v.unsent()
	if err != nil {
		return discardPlan{}, err
	}
	plan := discardPlan{outbox: o, withJournal: branch == ""}
	for _, entry := range unsent {
		if v.cache.fileRecord(entry.Path).isIn(fromBranch) {
			continue
		}
		if branch != "" && entry.WaitsOn != branch {
			continue
		}
		// An unreadable file is among the Problems, and can be dropped.
		events, _ := readOutboxEvents(v.home, entry.Path)
		plan.entries = append(plan.entries, entry)
		plan.events = append(plan.events, events...)
	}
	if !plan.withJournal {
		return plan, nil
	}
	events, err := v.journalEvents()
	if err != nil {
		return discardPlan{}, err
	}
	plan.events = append(plan.events, events...)
	return plan, nil
}

func (v *view) discard(plan discardPlan) error {
	if len(plan.entries) == 0 {
		if plan.withJournal {
			return v.journal.restart(nil)
		}
		return nil
	}
	o := plan.outbox
	o.entries = slices.DeleteFunc(o.entries, func(entry *outboxEntry) bool {
		return slices.Contains(plan.entries, entry)
	})
	if plan.withJournal {
		o.header.Sealed = v.journal.generation // one write then drops both
	}
	if err := o.save(); err != nil {
		return err
	}
	for _, entry := range plan.entries {
		_ = os.Remove(v.home.OutboxFile(string(entry.Path))) // a file that the index does not list is never read
	}
	return nil
}
