package worktrees

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"kangentic/gitboard/private"
	"kangentic/schema"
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

// Manifest says what was copied and what was not.
type Manifest struct {
	At      time.Time  `json:"at"`
	Files   []Artifact `json:"files"`
	Skipped []Skipped  `json:"skipped"`
}

type savedManifest struct {
	private.Versioned
	Manifest
}

// Artifact is one file.
type Artifact struct {
	Path  string `json:"path"`
	Bytes int64  `json:"bytes"`
	// Ignored is false for an uncommitted file, which the rescue commit holds too.
	Ignored bool `json:"ignored"`
}

// Skipped is a file that was not copied or, if its Path ends in a slash, some of the files below a folder.
type Skipped struct {
	Path   string     `json:"path"`
	Files  int        `json:"files"`
	Bytes  int64      `json:"bytes"`
	Reason SkipReason `json:"reason"`
}

func (m *Manager) artifactsDir(task schema.TaskID) string {
	return filepath.Join(m.repo.StateDir(), "artifacts", string(task))
}

func artifactsAt(dir string, manifest Manifest) Artifacts {
	return Artifacts{Dir: filepath.Join(dir, filesName), ManifestPath: filepath.Join(dir, manifestName), Manifest: manifest}
}

// Artifacts returns the copies that were made for a task, oldest first.
func (m *Manager) Artifacts(task schema.TaskID) ([]Artifacts, error) {
	entries, err := os.ReadDir(m.artifactsDir(task))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("list artifacts: %w", err)
	}
	all := []Artifacts{}
	for _, entry := range entries {
		if !entry.IsDir() || entry.Name() == partialName {
			continue
		}
		var saved savedManifest
		dir := filepath.Join(m.artifactsDir(task), entry.Name())
		if found, err := private.ReadJSON(filepath.Join(dir, manifestName), &saved); err != nil {
			m.report(schema.WarningOf(err))
		} else if found {
			all = append(all, artifactsAt(dir, saved.Manifest))
		}
	}
	slices.SortFunc(all, func(a, b Artifacts) int { return a.At.Compare(b.At) })
	return all, nil
}

// saveArtifacts copies the worktree's uncommitted and ignored files to a new folder, if it has any.
func (j *job) saveArtifacts(ctx context.Context, s snapshot) error {
	root, err := os.OpenRoot(j.folder())
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	found, err := j.findArtifacts(ctx, root, s)
	if err != nil || len(found) == 0 {
		return err
	}
	allot(found)

	partial := filepath.Join(j.artifactsDir(j.task), partialName)
	if err := cmp.Or(removeAll(partial), os.MkdirAll(filepath.Join(partial, filesName), 0o700)); err != nil {
		return err
	}
	defer func() { _ = removeAll(partial) }() // it is there only after a failure
	for _, c := range found {
		if c.skipped == "" {
			if err := cmp.Or(context.Cause(ctx), c.copy(root, filepath.Join(partial, filesName))); err != nil {
				return err
			}
		}
	}
	manifest := manifestOf(found)
	if err := private.WriteJSON(filepath.Join(partial, manifestName), savedManifest{private.Current(), manifest}); err != nil {
		return err
	}
	first := filepath.Join(j.artifactsDir(j.task), manifest.At.Format("2006-01-02-150405"))
	dir := first
	for n := 2; exists(dir); n++ {
		dir = fmt.Sprintf("%s-%d", first, n)
	}
	if err := os.Rename(partial, dir); err != nil {
		return err
	}
	j.announceArtifacts(artifactsAt(dir, manifest))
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
	to, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600|c.mode&0o100)
	if err != nil {
		return err
	}
	c.Bytes, err = io.Copy(to, io.LimitReader(from, c.Bytes))
	return errors.Join(err, to.Close())
}

func (j *job) announceArtifacts(a Artifacts) {
	if len(a.Files) > 0 {
		j.notify("Copied uncommitted and ignored files (%d) to %s; %s lists them.", len(a.Files), a.Dir, schema.OpArtifacts.On(j.task))
	}
	var skipped []string
	for _, s := range a.Skipped {
		skipped = append(skipped, fmt.Sprintf("%s (%s)", s.Path, s.Reason.Words()))
	}
	if len(skipped) > 0 {
		j.notify("Not copied: %s. The full list is in %s.", some(skipped), a.ManifestPath)
	}
}

// dropArtifacts is for a person who asked for a task's work to be destroyed.
func (j *job) dropArtifacts() error {
	dir := j.artifactsDir(j.task)
	if !exists(dir) {
		return nil
	}
	if err := removeAll(dir); err != nil {
		return fmt.Errorf("delete the task's artifacts: %w", err)
	}
	j.notify("Destroyed its artifacts.")
	return nil
}
