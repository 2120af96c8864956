package store

import (
	"context"
	"fmt"
	"path/filepath"

	"kangentic/gitboard"
	"kangentic/gitboard/repo"
	"kangentic/gitboard/watch"
	"kangentic/schema"
)

// Inputs lists the files that the board follows from. Some may not exist. Reading the board writes none of them,
// short of a repair.
func (s *Store) Inputs() []string {
	r := s.repo
	files := []string{
		s.home.Journal(),
		s.home.OutboxIndex(),
		filepath.Join(r.GitDir, string(repo.Head)),
		filepath.Join(r.CommonDir, "config"),
		filepath.Join(r.CommonDir, "packed-refs"),
		filepath.Join(r.CommonDir, "reftable", "tables.list"),
		filepath.Join(r.GitDir, "reftable", "tables.list"),
	}
	current, _ := r.CurrentBranch() // reading the board reports a failure
	for _, branch := range []schema.Branch{s.Branch, current} {
		if branch != "" {
			files = append(files, filepath.Join(r.CommonDir, string(repo.BranchRef(branch))))
		}
	}
	if upstream, _ := r.Upstream(s.Branch); upstream.Tracking != "" {
		files = append(files, filepath.Join(r.CommonDir, string(upstream.Tracking)))
	}
	return files
}

// Await calls until with the board now and after each change, by a command or by git, and returns once it is true.
func (s *Store) Await(ctx context.Context, until func(*gitboard.Board) (bool, error)) error {
	watcher, err := watch.New(watch.Options{})
	if err != nil {
		return fmt.Errorf("watch the board: %w", err)
	}
	defer watcher.Close()
	for {
		// The inputs change with the checked-out branch.
		if err := watcher.Follow(watch.Set{Files: s.Inputs(), Root: s.repo.CommonDir}); err != nil {
			return err
		}
		done := false
		err := s.View(ctx, func(b *gitboard.Board) error {
			var err error
			done, err = until(b)
			return err
		})
		if done || err != nil {
			return err
		}
		s.repo.Close() // so that the next look sees new packs
		if !watcher.Wait(ctx) {
			return context.Cause(ctx)
		}
	}
}
