// Package store keeps the board's events: in the journal when a command makes
// them, in the outbox once they are sealed into a change file, and in git once
// they are shared. A disposable cache holds the tasks folded from all three.
package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"kangentic/gitboard"
	"kangentic/gitboard/private"
	"kangentic/gitboard/repo"
	"kangentic/schema"
)

// Options says which board a Store shows.
type Options struct {
	Layout schema.Layout
	// Branch is the board branch.
	Branch schema.Branch
	// IgnoreHead leaves out what the checked-out branch proposes, as a task's worktree must.
	IgnoreHead bool
	// Progress, if set, is told how far the reading of many change files has got. Its last call has done equal to total.
	Progress func(done, total int)
}

// Store is one clone's board. Each call takes the board's lock, and waits for it if need be.
type Store struct {
	Options
	repo     *repo.Repo
	dir      string
	problems []Problem
	adopted  int
	arrivals []schema.Event
}

// Problem is a file whose events are missing from the board.
type Problem struct {
	File  string `json:"file"`
	Cause string `json:"cause"`
}

// New returns the store of r's clone. It reads nothing yet.
func New(r *repo.Repo, options Options) *Store {
	return &Store{Options: options, repo: r, dir: r.StateDir()}
}

// Problems returns the unreadable files that the last call met.
func (s *Store) Problems() []Problem { return s.problems }

// Adopted counts the events that the last Update copied from the checked-out
// branch beyond those of the tasks that it was about. A file is copied whole.
func (s *Store) Adopted() int { return s.adopted }

// TakeArrivals returns the comments, assignments and automatic moves that have come through git, each to the first
// process that looks at the board afterwards. Building the cache from nothing finds none.
func (s *Store) TakeArrivals() (events []schema.Event) {
	events = s.arrivals
	s.arrivals = nil
	return events
}

// Stamp changes with each command in this clone, and reads no event.
func (s *Store) Stamp() string {
	info, err := os.Stat(filepath.Join(s.dir, journalName))
	if err != nil {
		return ""
	}
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano())
}

// View calls read with the board, which is valid only until read returns. If
// the cache turns out to be corrupt it is rebuilt and read is called again.
func (s *Store) View(ctx context.Context, read func(*gitboard.Board) error) error {
	return s.locked(ctx, func(v *view) error { return read(v.board()) })
}

// Update runs one command: decide drafts its events, and when Update returns
// nil they are on disk, with the attachments that they name. Like View's
// callback, decide may be called twice.
func (s *Store) Update(ctx context.Context, author gitboard.Author, decide func(*gitboard.Draft) error, attachments ...[]byte) ([]schema.Event, error) {
	var events []schema.Event
	err := s.locked(ctx, func(v *view) error {
		draft := v.board().Draft(author, time.Now())
		if err := decide(draft); err != nil {
			return err
		}
		events = draft.Events()
		if len(events) == 0 {
			return nil
		}
		if err := v.adopt(events); err != nil {
			return err
		}
		for _, content := range attachments {
			if err := s.keepAttachment(content); err != nil {
				return err
			}
		}
		return v.journal.append(events)
	})
	return events, err
}

// view is the store while its lock is held, with the cache up to date.
type view struct {
	*Store
	journal *journal
	cache   *cache
	sources sources
}

func (v *view) board() *gitboard.Board { return gitboard.NewBoard(index{v.cache}, v.Layout) }

func (s *Store) locked(ctx context.Context, use func(*view) error) error {
	if err := s.finishInterruptedCommit(ctx); err != nil {
		return err
	}
	unlock, err := private.Lock(filepath.Join(s.dir, "lock"))
	if err != nil {
		return explainWrite(err)
	}
	defer unlock()
	path := filepath.Join(s.dir, "cache.db")
	attempt := func() error {
		return withCache(path, func(c *cache) error {
			v := &view{Store: s, cache: c}
			if err := v.refresh(ctx); err != nil {
				return err
			}
			s.problems = v.readProblems()
			return use(v)
		})
	}
	if err = attempt(); errors.Is(err, errCacheUnusable) {
		err = attempt() // withCache has removed it
	}
	return explainWrite(err)
}

func explainWrite(err error) error {
	if errors.Is(err, fs.ErrPermission) {
		return fmt.Errorf("%w; %s", err, private.NeedsToWrite)
	}
	return private.Explain(err)
}

// Clone returns this clone's id. The first call also hides the board's folders from `git status`.
func (s *Store) Clone() (schema.CloneID, error) {
	var file struct {
		private.Versioned
		Clone schema.CloneID `json:"clone"`
	}
	path := filepath.Join(s.dir, "clone.json")
	if found, err := private.ReadJSON(path, &file); found || err != nil {
		return file.Clone, err
	}
	unlock, err := private.Lock(filepath.Join(s.dir, "lock"))
	if err != nil {
		return "", explainWrite(err)
	}
	defer unlock()
	if found, err := private.ReadJSON(path, &file); found || err != nil {
		return file.Clone, err
	}
	if err := s.exclude(); err != nil {
		return "", err
	}
	file.Versioned = private.Current()
	file.Clone = schema.NewCloneID()
	return file.Clone, private.WriteJSON(path, file)
}

// exclude lets git overwrite a leftover change file, and keeps `git add` from staging one.
func (s *Store) exclude() error {
	return s.repo.Exclude("/"+schema.ChangesDir+"/", "/"+schema.AttachmentsDir+"/", "/.gitboard/worktrees/", schema.LocalLayoutFile)
}
