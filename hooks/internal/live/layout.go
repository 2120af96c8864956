package live

import (
	"context"
	"path/filepath"
	"time"

	"kangentic/gitboard/repo"
	"kangentic/gitboard/watch"
	"kangentic/hooks/internal/local"
	"kangentic/hooks/internal/open"
)

// settleTime lets an editor's save, or git's checkout, finish before the files are read.
const settleTime = 100 * time.Millisecond

// WatchLayout calls look with a freshly opened project now, and whenever either
// layout file or the checked-out branch changes. It returns when ctx ends or look fails.
func WatchLayout(ctx context.Context, options open.Options, look func(*open.Rooms) error) error {
	files, err := layoutFiles(options.Dir)
	if err != nil {
		return err
	}
	watcher, err := watch.New(watch.Options{Gather: settleTime, UntilQuiet: true})
	if err != nil {
		return err
	}
	defer watcher.Close()
	if err := watcher.Follow(files); err != nil {
		return err
	}
	// The first Wait ends by itself.
	for watcher.Wait(ctx) {
		rooms, err := open.Project(ctx, options)
		if err != nil {
			return err
		}
		err = look(rooms)
		rooms.Close()
		if err != nil {
			return err
		}
	}
	return nil
}

func layoutFiles(dir string) (watch.Set, error) {
	r, err := repo.Open(dir)
	if err != nil {
		return watch.Set{}, err
	}
	checkout, err := local.LayoutCheckout(r)
	if err != nil {
		return watch.Set{}, err
	}
	head := filepath.Join(checkout.GitDir, string(repo.Head))
	reflog := filepath.Join(checkout.GitDir, "logs", string(repo.Head)) // a commit shows only there
	set := watch.Set{Files: []string{head, reflog}, Root: checkout.GitDir}
	board := r.Home().Board()
	for _, folder := range []string{checkout.Checkout, checkout.MainCheckout} {
		if folder != "" {
			set.Files = append(set.Files, filepath.Join(folder, board.LayoutFile()), filepath.Join(folder, board.LocalLayoutFile()))
		}
	}
	return set, nil
}
