package store

import (
	"context"
	"errors"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"time"

	"kangentic/gitboard"
	"kangentic/gitboard/private"
	"kangentic/schema"
)

// Unshared is what this clone has and teammates do not.
type Unshared struct {
	// Journal counts the events that are in no change file yet.
	Journal int
	Files   []UnsentFile
}

// UnsentFile is a change file that has not reached the upstream.
type UnsentFile struct {
	Path   schema.ChangePath `json:"path"`
	Events int               `json:"events"`
	// WaitsOn is the branch, other than the board branch, that the file must travel with.
	WaitsOn schema.Branch `json:"waitsOn,omitempty"`
	// Committed is true if the local board branch holds it, so that a push is all that it needs.
	Committed bool `json:"committed"`
}

// Events counts all the unshared events.
func (u Unshared) Events() int {
	count := u.Journal
	for _, file := range u.Files {
		count += file.Events
	}
	return count
}

// Unshared returns what has yet to reach the upstream.
func (s *Store) Unshared(ctx context.Context) (unshared Unshared, err error) {
	err = s.locked(ctx, func(v *view) error {
		unshared = Unshared{}
		for key := range v.cache.scan(journalBucket, "") {
			packed, _ := v.cache.get(eventsBucket, string(key))
			for ; packed != ""; packed.Event() {
				unshared.Journal++
			}
		}
		_, entries, err := v.unsent()
		for _, entry := range entries {
			record := v.cache.file(entry.Path)
			file := UnsentFile{Path: entry.Path, Events: record.events, Committed: record.blobs[fromBranch] != ""}
			if entry.WaitsOn != v.Branch && !file.Committed {
				file.WaitsOn = entry.WaitsOn
			}
			unshared.Files = append(unshared.Files, file)
		}
		return err
	})
	return unshared, err
}

// unsent returns the outbox and its unsent entries, oldest first.
func (v *view) unsent() (*outbox, []*outboxEntry, error) {
	paths := map[schema.ChangePath]bool{}
	for key := range v.cache.scan(unsentBucket, "") {
		paths[schema.ChangePath(key)] = true
	}
	if len(paths) == 0 {
		return nil, nil, nil
	}
	o, err := v.readOutbox()
	if err != nil {
		return nil, nil, err
	}
	return o, slices.DeleteFunc(slices.Clone(o.entries), func(entry *outboxEntry) bool { return !paths[entry.Path] }), nil
}

func (v *view) journalEvents() ([]schema.Event, error) {
	records, err := v.journal.read(v.journal.start)
	var all []schema.Event
	for _, record := range records {
		events, _ := record.events() // a damaged record is among the Problems
		all = append(all, events...)
	}
	return all, err
}

// LastCommand returns the events, newest first, of author's latest command that has not been undone.
// It follows the order in which commands were given, which their times need not: see gitboard.Draft.
func (s *Store) LastCommand(ctx context.Context, author gitboard.Author) (command []schema.Event, err error) {
	err = s.locked(ctx, func(v *view) error {
		recent, err := v.newestFirst()
		if err == nil {
			command, err = v.board().LastCommand(author, recent)
		}
		return err
	})
	return command, err
}

func (v *view) newestFirst() (iter.Seq[schema.Event], error) {
	events, err := v.journalEvents()
	if err != nil {
		return nil, err
	}
	o, err := v.readOutbox()
	return func(yield func(schema.Event) bool) {
		for next := len(o.entries) - 1; ; next-- {
			for _, e := range slices.Backward(events) {
				if !yield(e) {
					return
				}
			}
			events = nil
			if next < 0 {
				return
			}
			if entry := o.entries[next]; !entry.Retired {
				events, _ = v.readOutboxEvents(entry.Path) // an unreadable file has nothing on the board to undo
			}
		}
	}, err
}

// Discardable returns the events that Discard would drop: all the unshared ones,
// or with a branch, those that wait on it. What the local board branch holds is git's to drop.
func (s *Store) Discardable(ctx context.Context, branch schema.Branch) (events []schema.Event, err error) {
	err = s.locked(ctx, func(v *view) (err error) {
		_, _, events, err = v.discardable(branch)
		return err
	})
	return events, err
}

func (v *view) discardable(branch schema.Branch) (o *outbox, entries []*outboxEntry, events []schema.Event, err error) {
	if o, entries, err = v.unsent(); err != nil {
		return nil, nil, nil, err
	}
	entries = slices.DeleteFunc(entries, func(entry *outboxEntry) bool {
		return v.cache.file(entry.Path).blobs[fromBranch] != "" || branch != "" && entry.WaitsOn != branch
	})
	for _, entry := range entries {
		held, _ := v.readOutboxEvents(entry.Path) // an unreadable file is among the Problems, and can be dropped
		events = append(events, held...)
	}
	if branch != "" {
		return o, entries, events, nil
	}
	journal, err := v.journalEvents()
	return o, entries, append(events, journal...), err
}

// Discard drops the events that Discardable returned, unless more have come
// since. It returns the path of a copy, from which they can still be read.
func (s *Store) Discard(ctx context.Context, branch schema.Branch, shown []schema.Event) (backup string, err error) {
	backup = filepath.Join(s.dir, "discarded", time.Now().UTC().Format("2006-01-02-150405-")+schema.RandomID(4)+".yaml")
	return backup, s.locked(ctx, func(v *view) error {
		o, entries, events, err := v.discardable(branch)
		if err != nil {
			return err
		}
		if !slices.EqualFunc(events, shown, func(a, b schema.Event) bool { return a.ID == b.ID }) {
			return errors.New("the board changed meanwhile, so nothing was discarded; run the command again")
		}
		if err := private.Write(backup, schema.AppendEvents(nil, events)); err != nil {
			return err
		}
		if len(entries) == 0 {
			if branch != "" {
				return nil
			}
			return v.journal.restart(nil)
		}
		o.entries = slices.DeleteFunc(o.entries, func(entry *outboxEntry) bool { return slices.Contains(entries, entry) })
		if branch == "" {
			o.Sealed = v.journal.generation // one write then drops both
		}
		if err := o.save(); err != nil {
			return err
		}
		for _, entry := range entries {
			_ = os.Remove(v.outboxFile(string(entry.Path))) // outside the index it is only litter
		}
		return nil
	})
}
