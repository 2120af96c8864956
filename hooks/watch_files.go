package hooks

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"
)

// gatherTime makes one look of the several files that a command writes.
const gatherTime = 20 * time.Millisecond

// fileWatch sleeps until one of some files changes. It watches their folders, since files are
// replaced by renaming, and lets the rest of what happens there pass: locks and the cache are there too.
type fileWatch struct {
	watcher *fsnotify.Watcher
	wanted  map[string]bool
	// roll is a folder in which every name counts. names holds those that came or went, and all of them if complete.
	roll     string
	names    []string
	complete bool
	// open holds further folders in which every name counts.
	open []string
	// wake ends a wait at once.
	wake <-chan struct{}
	// due is set when a folder is newly watched: something may have happened in it just before.
	due bool
}

func watchFiles() (*fileWatch, error) {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, fmt.Errorf("watch the board: %w", err)
	}
	return &fileWatch{watcher: watcher}, nil
}

func (w *fileWatch) close() { _ = w.watcher.Close() }

// follow replaces what is watched. Folders below root may come and go.
func (w *fileWatch) follow(files []string, roll, root string) error {
	w.wanted = map[string]bool{}
	w.roll = roll
	folders := map[string]bool{roll: true}
	for _, folder := range w.open {
		folders[folder] = true
	}
	files = slices.Concat(files, w.open)
	for _, path := range files {
		w.wanted[path] = true
		folders[filepath.Dir(path)] = true
	}
	for _, path := range append(files, roll) {
		for ; strings.HasPrefix(path, root+string(filepath.Separator)); path = filepath.Dir(path) {
			w.wanted[path] = true
			folders[filepath.Dir(path)] = true
		}
	}
	watched := w.watcher.WatchList()
	for _, folder := range watched {
		if !folders[folder] {
			_ = w.watcher.Remove(folder) // it may be gone
		}
	}
	for folder := range folders {
		if slices.Contains(watched, folder) {
			continue
		}
		if err := w.watcher.Add(folder); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("watch %s: %w", folder, err)
		}
	}
	// Add's success will not do: a second name for a watched folder succeeds every time.
	w.due = slices.ContainsFunc(w.watcher.WatchList(), func(folder string) bool { return !slices.Contains(watched, folder) })
	return nil
}

// takeNames returns what has come or gone in the roll since the last call, if that is known.
func (w *fileWatch) takeNames() (names []string, complete bool) {
	names = w.names
	complete = w.complete
	w.names = nil
	w.complete = true
	return names, complete
}

// wait reports false if ctx ends first.
func (w *fileWatch) wait(ctx context.Context) bool {
	var gathered <-chan time.Time
	for {
		if w.due && gathered == nil {
			gathered = time.After(gatherTime)
		}
		select {
		case event := <-w.watcher.Events:
			switch {
			case event.Op == fsnotify.Chmod: // on macOS, reading a file can cause that
			case filepath.Dir(event.Name) == w.roll:
				w.names = append(w.names, filepath.Base(event.Name))
				w.due = true
			case w.wanted[event.Name], slices.Contains(w.open, filepath.Dir(event.Name)):
				w.due = true
			}
		case <-w.watcher.Errors: // events were lost
			w.due = true
			w.complete = false
		case <-w.wake:
			return true
		case <-gathered:
			w.due = false
			return true
		case <-ctx.Done():
			return false
		}
	}
}
