// Package copyfiles gives a new worktree the files of git.copyFiles, and keeps those that were changed there.
package copyfiles

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"kangentic/gitboard/private"
	"kangentic/worktrees/internal/gitadmin"
	"kangentic/worktrees/internal/paths"
	"kangentic/worktrees/internal/report"
	"kangentic/worktrees/internal/workdir"
)

// Digests has the SHA-256 of each copied file, by its path in the worktree.
type Digests = map[string]string

func digestOf(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

// Copy copies the listed files from the source checkout into the worktree, and has git ignore them. The list can come
// from a teammate, so os.Root keeps both ends inside their checkouts.
func Copy(
	ctx context.Context, list []string, source string, worktree workdir.Dir, notify report.Notifier,
) (Digests, error) {
	if len(list) == 0 {
		return nil, nil
	}
	from, err := os.OpenRoot(source)
	if err != nil {
		return nil, err
	}
	defer func() { _ = from.Close() }()
	to, err := os.OpenRoot(worktree.Path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = to.Close() }()

	copied := Digests{}
	for _, listed := range list {
		name := filepath.ToSlash(filepath.Clean(listed))
		if copied[name] != "" {
			continue
		}
		digest, err := copyFile(from, to, name)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			notify.Infof("git.copyFiles: skipped %q: %v", listed, err)
			continue
		}
		copied[name] = digest
	}
	if err := ignore(ctx, worktree, slices.Sorted(maps.Keys(copied))); err != nil {
		return nil, err
	}
	return copied, nil
}

// copyFile returns the file's digest.
func copyFile(from, to *os.Root, name string) (string, error) {
	if !isCheckoutPath(name) {
		return "", errors.New("it is not a path inside the checkout")
	}
	info, err := from.Stat(name)
	if err != nil {
		return "", err
	}
	if !info.Mode().IsRegular() {
		return "", errors.New("it is not a file")
	}
	if _, err := to.Lstat(name); err == nil {
		return "", errors.New("the branch has its own, and a copy over it would get committed")
	}
	data, err := from.ReadFile(name)
	if err != nil {
		return "", err
	}
	if err := to.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return "", err
	}
	if err := to.WriteFile(name, data, info.Mode().Perm()); err != nil {
		return "", err
	}
	return digestOf(data), nil
}

func isCheckoutPath(name string) bool {
	if !filepath.IsLocal(name) || strings.ContainsAny(name, "\r\n") {
		return false
	}
	return !slices.Contains(strings.Split(strings.ToLower(name), "/"), ".git")
}

// ignore has git ignore those of the names that it does not ignore yet.
func ignore(ctx context.Context, worktree workdir.Dir, names []string) error {
	ignored, err := worktree.IgnoredAmong(ctx, names)
	if err != nil {
		return err
	}
	var patterns []string
	for _, name := range names {
		if !slices.Contains(ignored, name) {
			patterns = append(patterns, paths.IgnorePattern(name))
		}
	}
	return gitadmin.Exclusively(worktree.Git, func() error { return worktree.Git.Exclude(patterns...) })
}

// KeepEdited saves the copied files that were changed in the worktree. They tend to hold secrets, so they go to a
// private folder and not into git.
func KeepEdited(copied Digests, worktree, keptDir string, notify report.Notifier) error {
	for name, original := range copied {
		data, err := os.ReadFile(filepath.Join(worktree, name))
		if err != nil || digestOf(data) == original {
			continue
		}
		kept := filepath.Join(keptDir, name)
		if err := private.Write(kept, data); err != nil {
			return err
		}
		notify.Infof("%s was changed in the worktree; that version is now %s", name, kept)
	}
	return nil
}
