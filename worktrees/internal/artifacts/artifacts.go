// Package artifacts keeps plain copies of a finished task's uncommitted and ignored files, within a budget.
package artifacts

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"kangentic/gitboard/private"
	"kangentic/gitboard/repo"
	"kangentic/schema"
	"kangentic/worktrees/internal/paths"
	"kangentic/worktrees/internal/report"
	"kangentic/worktrees/internal/workdir"
)

const (
	manifestName = "manifest.json"
	// filesName keeps a worktree's own manifest.json apart from ours.
	filesName = "files"
	// partialName is a copy that is not whole yet. The worktree is still there while it exists.
	partialName = ".partial"
)

// Artifacts is a plain copy of what one worktree held besides its commits.
type Artifacts struct {
	// Dir holds the Files, at their paths in the worktree.
	Dir string `json:"dir"`
	// ManifestPath is the file that holds the rest.
	ManifestPath string `json:"manifest"`
	Manifest
}

func artifactsAt(dir string, manifest Manifest) Artifacts {
	return Artifacts{
		Dir:          filepath.Join(dir, filesName),
		ManifestPath: filepath.Join(dir, manifestName),
		Manifest:     manifest,
	}
}

// Store holds the copies of one task.
type Store struct {
	// Dir has a folder for each copy.
	Dir    string
	Task   schema.TaskID
	Notify report.Notifier
}

// List returns the copies, oldest first.
func (s Store) List() ([]Artifacts, error) {
	entries, err := os.ReadDir(s.Dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("list artifacts: %w", err)
	}
	all := []Artifacts{}
	for _, entry := range entries {
		if !entry.IsDir() || entry.Name() == partialName {
			continue
		}
		dir := filepath.Join(s.Dir, entry.Name())
		var saved savedManifest
		found, err := private.ReadJSON(filepath.Join(dir, manifestName), &saved)
		if err != nil {
			s.Notify(schema.WarningOf(err))
			continue
		}
		if found {
			all = append(all, artifactsAt(dir, saved.Manifest))
		}
	}
	slices.SortFunc(all, func(a, b Artifacts) int { return a.At.Compare(b.At) })
	return all, nil
}

// Save copies a worktree's uncommitted and ignored files to a new folder, if it has any. committed and onDisk are
// the trees of its HEAD and of its files.
func (s Store) Save(ctx context.Context, worktree workdir.Dir, committed, onDisk repo.Hash) error {
	root, err := os.OpenRoot(worktree.Path)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	found, err := findCandidates(ctx, worktree, root, committed, onDisk)
	if err != nil || len(found) == 0 {
		return err
	}
	applyBudget(found)

	partial := filepath.Join(s.Dir, partialName)
	if err := paths.RemoveAll(partial); err != nil {
		return err
	}
	defer func() { _ = paths.RemoveAll(partial) }() // it is there only after a failure
	if err := copyAll(ctx, found, root, filepath.Join(partial, filesName)); err != nil {
		return err
	}
	manifest := manifestOf(found)
	saved := savedManifest{Versioned: private.Current(), Manifest: manifest}
	if err := private.WriteJSON(filepath.Join(partial, manifestName), saved); err != nil {
		return err
	}
	dir := s.unusedDir(manifest.At.Format("2006-01-02-150405"))
	if err := os.Rename(partial, dir); err != nil {
		return err
	}
	s.announce(artifactsAt(dir, manifest))
	return nil
}

func (s Store) unusedDir(name string) string {
	first := filepath.Join(s.Dir, name)
	dir := first
	for n := 2; paths.Exists(dir); n++ {
		dir = fmt.Sprintf("%s-%d", first, n)
	}
	return dir
}

func copyAll(ctx context.Context, found []*candidate, root *os.Root, dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	for _, c := range found {
		if c.skipped != "" {
			continue
		}
		if err := context.Cause(ctx); err != nil {
			return err
		}
		if err := c.copy(root, dir); err != nil {
			return err
		}
	}
	return nil
}

// copy skips a file that cannot be read, but fails if it cannot write: the worktree must then stay.
func (c *candidate) copy(root *os.Root, dir string) error {
	from, err := root.Open(filepath.FromSlash(c.Path))
	if err != nil {
		c.skipped = SkippedUnreadable
		return nil
	}
	defer func() { _ = from.Close() }()
	name := filepath.Join(dir, filepath.FromSlash(c.Path))
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return err
	}
	executable := c.mode & 0o100
	to, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600|executable)
	if err != nil {
		return err
	}
	c.Bytes, err = io.Copy(to, io.LimitReader(from, c.Bytes))
	return errors.Join(err, to.Close())
}

func (s Store) announce(a Artifacts) {
	if len(a.Files) > 0 {
		s.Notify.Infof("Copied uncommitted and ignored files (%d) to %s; %s lists them.",
			len(a.Files), a.Dir, schema.OpArtifacts.On(s.Task))
	}
	var names []string
	for _, skipped := range a.Skipped {
		names = append(names, fmt.Sprintf("%s (%s)", skipped.Path, skipped.Reason.Words()))
	}
	if len(names) > 0 {
		s.Notify.Infof("Not copied: %s. The full list is in %s.", report.Some(names), a.ManifestPath)
	}
}

// DeleteAll is for a person who asked for a task's work to be destroyed.
func (s Store) DeleteAll() error {
	if !paths.Exists(s.Dir) {
		return nil
	}
	if err := paths.RemoveAll(s.Dir); err != nil {
		return fmt.Errorf("delete the task's artifacts: %w", err)
	}
	s.Notify.Infof("Destroyed its artifacts.")
	return nil
}
