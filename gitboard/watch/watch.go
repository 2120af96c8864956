// Package watch sleeps until one of some files changes. It watches the folders that hold the files, because editors,
// git and kangentic replace a file by renaming another over it, and it ignores whatever else happens there.
//
// A caller follows a Set, reads the files, waits, and reads them again:
//
//	err := watcher.Follow(set)
//	for watcher.Wait(ctx) {
//		look(watcher.Take())
//	}
package watch

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/fsnotify/fsnotify"
)

// Options says when a Wait ends.
type Options struct {
	// Gather is how long Wait goes on after a change, so that the several files of one command count as one change.
	Gather time.Duration
	// UntilQuiet starts that time again at each change, so that Wait ends only when the writer has paused.
	UntilQuiet bool
	// Wake, if set, ends a Wait at once with each value.
	Wake <-chan struct{}
}

// Changes is what a Watcher has seen since the last Take.
type Changes struct {
	// Paths were created, written or removed. They are sorted.
	Paths []string
	// Incomplete means that other paths may have changed too: events were lost, or a folder was not yet watched.
	Incomplete bool
}

// NamesIn returns the names of the changed paths that lie directly in folder.
func (c Changes) NamesIn(folder string) []string {
	folder = filepath.Clean(folder)
	var names []string
	for _, path := range c.Paths {
		if filepath.Dir(path) == folder {
			names = append(names, filepath.Base(path))
		}
	}
	return names
}

// Watcher follows one Set at a time. It is for one goroutine.
type Watcher struct {
	options Options
	system  *fsnotify.Watcher
	targets targets

	// due is true when the next Wait has something to report.
	due        bool
	changed    map[string]bool
	incomplete bool
}

// New returns a Watcher that follows nothing yet.
func New(options Options) (*Watcher, error) {
	system, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, err
	}
	return &Watcher{options: options, system: system, changed: map[string]bool{}}, nil
}

// Close stops watching.
func (w *Watcher) Close() {
	_ = w.system.Close() // nothing was written
}

// Follow replaces what is followed. If that takes a folder which was not watched before, as the first call does, the
// next Wait ends without a further change: something may have happened there since the caller last read it.
func (w *Watcher) Follow(set Set) error {
	w.targets = set.targets()
	return w.watchFolders()
}

// watchFolders makes the system watch those of the needed folders that exist, and no others.
func (w *Watcher) watchFolders() error {
	before := w.system.WatchList()
	for _, folder := range before {
		if !w.targets.needed[folder] {
			_ = w.system.Remove(folder) // it may be gone
		}
	}
	// In sorted order a parent comes first, so it reports a child that is created just after the attempt to add it.
	for _, folder := range slices.Sorted(maps.Keys(w.targets.needed)) {
		if slices.Contains(before, folder) {
			continue
		}
		if err := w.system.Add(folder); err != nil && !isMissing(err) {
			return fmt.Errorf("watch %s: %w", folder, err)
		}
	}
	// Ask the system which folders are new. Adding a link to a watched folder succeeds each time, and adds nothing.
	for _, folder := range w.system.WatchList() {
		if !slices.Contains(before, folder) {
			w.due = true
			w.incomplete = true
		}
	}
	return nil
}

// isMissing is also true if a file stands in a folder's place, as refs/heads does in a reftable repository.
func isMissing(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// Wait returns true when something has changed or may have, or on a value from Wake. It returns false if ctx ends
// first, or if the Watcher is closed.
func (w *Watcher) Wait(ctx context.Context) bool {
	var gathered <-chan time.Time
	if w.due {
		gathered = time.After(w.options.Gather)
	}
	for {
		select {
		case event, open := <-w.system.Events:
			if !open {
				return false
			}
			if !w.record(event) {
				continue
			}
		case _, open := <-w.system.Errors:
			if !open {
				return false
			}
			w.recordLoss()
		case <-gathered:
			w.finishWait()
			return true
		case <-w.options.Wake:
			w.finishWait()
			return true
		case <-ctx.Done():
			return false
		}
		w.due = true
		if gathered == nil || w.options.UntilQuiet {
			gathered = time.After(w.options.Gather)
		}
	}
}

// record reports whether the event is about something that is followed.
func (w *Watcher) record(event fsnotify.Event) bool {
	if event.Op == fsnotify.Chmod {
		return false // on macOS, reading a file can cause that
	}
	if !w.targets.include(event.Name) {
		return false
	}
	w.changed[event.Name] = true
	if w.targets.needed[event.Name] && event.Has(fsnotify.Remove|fsnotify.Rename) {
		w.unwatchTree(event.Name)
	}
	return true
}

// unwatchTree drops the watches on a folder that has gone and on those below it. They would stay with the old folders.
func (w *Watcher) unwatchTree(top string) {
	w.incomplete = true
	for _, folder := range w.system.WatchList() {
		if folder == top || isBelow(folder, top) {
			_ = w.system.Remove(folder) // the system may have dropped it already
		}
	}
}

// recordLoss drops every watch, since a lost event may have said that a folder was replaced.
func (w *Watcher) recordLoss() {
	w.incomplete = true
	for _, folder := range w.system.WatchList() {
		_ = w.system.Remove(folder) // it may be gone
	}
}

// finishWait watches the folders that have appeared. The caller reads the files next, so that needs no further Wait.
func (w *Watcher) finishWait() {
	if err := w.watchFolders(); err != nil {
		w.incomplete = true // the next Wait tries again, and Follow reports the cause
	}
	w.due = false
}

// Take returns the changes that Wait has seen, and forgets them. A caller that follows Folders must call it now and
// then, since the names add up.
func (w *Watcher) Take() Changes {
	changes := Changes{Paths: slices.Sorted(maps.Keys(w.changed)), Incomplete: w.incomplete}
	clear(w.changed)
	w.incomplete = false
	return changes
}
