package store

import (
	"context"
	"errors"
	"os"
	"slices"

	"kangentic/gitboard/home"
	"kangentic/gitboard/private"
	"kangentic/schema"
)

// Purge is this clone's knowledge that a task is purged. It outlasts whatever git does to the history.
type Purge struct {
	Task schema.TaskID `json:"task"`
	// Scrubbed is true once the journal, the outbox and the cache hold none of the task's text.
	Scrubbed bool `json:"scrubbed,omitempty"`
	// Erased is true once the clone's other state holds none either. That is for the store's caller to see to.
	Erased bool `json:"erased,omitempty"`
	// Untold is true of a teammate's purge until the person has heard of it.
	Untold bool `json:"untold,omitempty"`
}

// purges is the file that lists them. It is read and written under the board's lock.
type purges struct {
	private.Versioned
	List []Purge `json:"purges"`
}

func readPurges(board home.Board) (*purges, error) {
	p := &purges{}
	_, err := private.ReadJSON(board.Purges(), p)
	return p, err
}

func (p *purges) save(board home.Board) error {
	p.Versioned = private.Current()
	return private.WriteJSON(board.Purges(), p)
}

func (p *purges) tasks() []schema.TaskID {
	var tasks []schema.TaskID
	for _, purge := range p.List {
		tasks = append(tasks, purge.Task)
	}
	return tasks
}

// put adds a purge, or replaces the one of the same task.
func (p *purges) put(purge Purge) {
	p.List = slices.DeleteFunc(p.List, func(old Purge) bool { return old.Task == purge.Task })
	p.List = append(p.List, purge)
}

// redacted returns a change file without the text of any task that this clone knows to be purged.
func redacted(board home.Board, content []byte) ([]byte, error) {
	known, err := readPurges(board)
	return schema.Redact(content, known.tasks()), err
}

// Purges returns the purges that the last call knew of.
func (s *Store) Purges() []Purge { return s.purges }

// Purge erases a task's text from the journal, the outbox and the cache, and keeps it out of them for good.
// Each of standIns is a change file that the upstream is to get in redacted form, unless the outbox has it already.
func (s *Store) Purge(ctx context.Context, task schema.TaskID, standIns map[schema.ChangePath][]byte) error {
	if err := s.UpdatePurge(Purge{Task: task}); err != nil {
		return err
	}
	return s.locked(ctx, func(v *view) error {
		o, err := readOutbox(v.home)
		if err != nil {
			return err
		}
		for path, content := range standIns {
			isKept := slices.ContainsFunc(o.entries, func(entry *outboxEntry) bool { return entry.Path == path })
			if isKept || !v.isChangePath(path) {
				continue
			}
			if err := o.add(outboxEntry{Path: path}, content); err != nil {
				return err
			}
		}
		return o.save()
	})
}

// FilesOf lists the change files that hold a task's events.
func (s *Store) FilesOf(ctx context.Context, task schema.TaskID) ([]schema.ChangePath, error) {
	var paths []schema.ChangePath
	err := s.locked(ctx, func(v *view) error {
		paths = v.cache.filesOf(task, v.home.ChangesDir())
		return nil
	})
	return paths, err
}

// UpdatePurge records how far a purge has got.
func (s *Store) UpdatePurge(purge Purge) error {
	unlock, err := private.Lock(s.home.Lock())
	if err != nil {
		return explainWrite(err)
	}
	defer unlock()
	known, err := readPurges(s.home)
	if err != nil {
		return err
	}
	known.put(purge)
	s.purges = known.List
	return explainWrite(known.save(s.home))
}

// errLearnedOfPurge ends a refresh that has recorded a purge. The next attempt scrubs, and builds a new cache.
var errLearnedOfPurge = errors.New("a purge has arrived")

// withScrubbedCache calls use with a cache that holds no text of a purged task. It rebuilds a damaged cache once.
func (s *Store) withScrubbedCache(use func(*cache) error) error {
	rebuilt := false
	for {
		if err := s.scrubIfDue(); err != nil {
			return err
		}
		removed, err := withCache(s.home.Cache(), use)
		switch {
		case errors.Is(err, errLearnedOfPurge):
		case removed && !rebuilt:
			rebuilt = true
		default:
			return err
		}
	}
}

// scrubIfDue does the store's part of each new purge. The purge is on disk first, so a killed scrub is done again.
func (s *Store) scrubIfDue() error {
	known, err := readPurges(s.home)
	if err != nil {
		return err
	}
	s.purges = known.List
	if !slices.ContainsFunc(known.List, func(purge Purge) bool { return !purge.Scrubbed }) {
		return nil
	}
	tasks := known.tasks()
	s.arrivals = slices.DeleteFunc(s.arrivals, func(e schema.Event) bool { return slices.Contains(tasks, e.Task) })
	// The whole cache goes, since its free pages would keep what was removed from it.
	if err := os.RemoveAll(s.home.Cache()); err != nil {
		return err
	}
	if err := scrub(s.home, tasks); err != nil {
		return err
	}
	for i := range known.List {
		known.List[i].Scrubbed = true
	}
	return known.save(s.home)
}

// learnPurges records the purges that have reached the upstream. One that a branch only proposes erases nothing.
func (r *refresher) learnPurges() error {
	learned := false
	for _, file := range r.files {
		if !file.isIn(r.now.sources.shared) {
			continue
		}
		for _, task := range file.purged {
			if !slices.Contains(r.purges.tasks(), task) {
				r.purges.put(Purge{Task: task, Untold: !r.isFirstBuild()})
				learned = true
			}
		}
	}
	if !learned {
		return nil
	}
	if err := r.purges.save(r.home); err != nil {
		return err
	}
	return errLearnedOfPurge
}

// purgedIn lists the tasks that events show to be purged.
func purgedIn(events []schema.Event) []schema.TaskID {
	var tasks []schema.TaskID
	for i := range events {
		if events[i].ShowsPurge() && !slices.Contains(tasks, events[i].Task) {
			tasks = append(tasks, events[i].Task)
		}
	}
	return tasks
}
