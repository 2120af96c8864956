package hooks

import (
	"context"
	"fmt"
	"path/filepath"
	"time"

	"github.com/fsnotify/fsnotify"

	"kangentic/gitboard/repo"
	"kangentic/schema"
)

// settleTime lets an editor's save, or git's checkout, finish before the files are read.
const settleTime = 100 * time.Millisecond

// WatchLayout calls look with a freshly opened project now, and whenever either
// layout file or the checked-out branch changes. It returns when ctx ends or look fails.
func WatchLayout(ctx context.Context, options Options, look func(*Project) error) error {
	r, err := repo.Open(options.Dir)
	if err != nil {
		return err
	}
	home, err := layoutHome(r)
	if err != nil {
		return err
	}
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return fmt.Errorf("watch the layout: %w", err)
	}
	defer func() { _ = watcher.Close() }()
	// Folders, not files: editors and git replace a file by renaming another over it.
	for _, dir := range []string{home.Checkout, home.MainCheckout, home.GitDir} {
		if dir == "" {
			continue
		}
		if err := watcher.Add(dir); err != nil {
			return fmt.Errorf("watch %s: %w", dir, err)
		}
	}
	_ = watcher.Add(filepath.Join(home.GitDir, "logs")) // a commit shows only there; it need not exist
	settled := time.NewTimer(0)
	for {
		select {
		case event := <-watcher.Events:
			if name := filepath.Base(event.Name); name == schema.LayoutFile || name == schema.LocalLayoutFile || name == string(repo.Head) {
				settled.Reset(settleTime)
			}
		case <-watcher.Errors: // events were lost
			settled.Reset(settleTime)
		case <-settled.C:
			p, err := Open(ctx, options)
			if err != nil {
				return err
			}
			err = look(p)
			p.Close()
			if err != nil {
				return err
			}
		case <-ctx.Done():
			return nil
		}
	}
}
