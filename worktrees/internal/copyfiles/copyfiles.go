// Package copyfiles gives a new worktree the untracked files that git.copyFiles and .worktreeinclude ask for, and keeps
// those that were changed there.
package copyfiles

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"kangentic/gitboard/private"
	"kangentic/worktrees/internal/buildoutput"
	"kangentic/worktrees/internal/gitadmin"
	"kangentic/worktrees/internal/paths"
	"kangentic/worktrees/internal/report"
	"kangentic/worktrees/internal/workdir"
)

// Of the files that a pattern or a folder brings, only so many are watched for changes. Every command that shows a card
// reads their list, and reading a large file would undo the gain of cloning it.
const (
	maxWatchedFiles = 200
	maxWatchedBytes = 10 << 20
)

// Digests has the SHA-256 of each watched file, by its path in the worktree.
type Digests = map[string]string

// Copier copies from a checkout into a worktree.
type Copier struct {
	Source, Worktree workdir.Dir
	// NamedOnly is for a source that is no checkout, where git cannot look for folders and patterns.
	NamedOnly bool
	Notify    report.Notifier
}

// Copy copies what the list of git.copyFiles and .worktreeinclude ask for, and has git ignore it.
func (c Copier) Copy(ctx context.Context, list []string) (Digests, error) {
	ends, err := openEnds(c.Source.Path, c.Worktree.Path)
	if err != nil {
		return nil, err
	}
	defer ends.close()
	named, matched, err := c.find(ctx, ends, list)
	if err != nil {
		return nil, err
	}
	copiedByName := c.copyNamed(ends, named)
	copiedByMatch, err := ends.copyAll(ctx, matched, c.Notify)
	if err != nil {
		return nil, err
	}
	if err := ignore(ctx, c.Worktree, slices.Concat(copiedByName, copiedByMatch)); err != nil {
		return nil, err
	}
	digests := Digests{}
	for _, name := range slices.Concat(copiedByName, worthWatching(ends.to, copiedByMatch)) {
		if digest, err := digestOf(filepath.Join(c.Worktree.Path, name)); err == nil {
			digests[name] = digest
		}
	}
	return digests, nil
}

// AddMissing copies those of some ignored files that the worktree lacks. It does not watch them.
func (c Copier) AddMissing(ctx context.Context, names []string) error {
	if len(names) == 0 {
		return nil
	}
	ends, err := openEnds(c.Source.Path, c.Worktree.Path)
	if err != nil {
		return err
	}
	defer ends.close()
	copied, err := ends.copyAll(ctx, names, c.Notify)
	if err != nil {
		return err
	}
	return ignore(ctx, c.Worktree, copied)
}

// copyNamed copies the files that the list names one by one, and tells of each that it skips.
func (c Copier) copyNamed(ends ends, names []string) (copied []string) {
	for _, name := range names {
		if err := ends.copyFile(name); err != nil {
			c.Notify.Infof("git.copyFiles: skipped %q: %v", name, err)
			continue
		}
		copied = append(copied, name)
	}
	return copied
}

// worthWatching picks the small files that are nearest the top, and no build output.
func worthWatching(worktree *os.Root, names []string) []string {
	var watched []string
	for _, name := range names {
		if buildoutput.Folder(name, true) != "" {
			continue
		}
		info, err := worktree.Lstat(name)
		if err == nil && info.Mode().IsRegular() && info.Size() <= maxWatchedBytes {
			watched = append(watched, name)
		}
	}
	slices.SortStableFunc(watched, func(a, b string) int {
		return cmp.Compare(strings.Count(a, "/"), strings.Count(b, "/"))
	})
	return watched[:min(len(watched), maxWatchedFiles)]
}

func digestOf(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return fmt.Sprintf("%x", hash.Sum(nil)), err
}

// ignore has git ignore those of the names that it does not ignore yet.
func ignore(ctx context.Context, worktree workdir.Dir, names []string) error {
	_, visible, err := worktree.SplitIgnored(ctx, names)
	if err != nil || len(visible) == 0 {
		return err
	}
	tracked, err := worktree.List(ctx)
	if err != nil {
		return err
	}
	holdsSource := map[string]bool{}
	for _, name := range tracked {
		holdsSource[buildoutput.Folder(name, false)] = true
	}
	patterns := map[string]bool{}
	for _, name := range visible {
		// Only a tool's folder is hidden whole. Any other may come to hold someone's new source file.
		if folder := buildoutput.Folder(name, false); folder != "" && !holdsSource[folder] {
			name = folder
		}
		patterns[paths.IgnorePattern(name)] = true
	}
	sorted := slices.Sorted(maps.Keys(patterns))
	return gitadmin.Exclusively(worktree.Git, func() error { return worktree.Git.Exclude(sorted...) })
}

// KeepEdited saves the watched files that were changed in the worktree. They tend to hold secrets, so they go to a
// private folder and not into git.
func KeepEdited(copied Digests, worktree, keptDir string, notify report.Notifier) error {
	for name, original := range copied {
		path := filepath.Join(worktree, name)
		if digest, err := digestOf(path); err != nil || digest == original {
			continue
		}
		data, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		kept := filepath.Join(keptDir, name)
		if err := private.Write(kept, data); err != nil {
			return err
		}
		notify.Infof("%s was changed in the worktree; that version is now %s", name, kept)
	}
	return nil
}
