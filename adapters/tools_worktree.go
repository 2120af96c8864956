package adapters

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"kangentic/gitboard/repo"
)

// worktreeFiles is wiring for a CLI that reads servers only from the folder where it works, by path from there.
type worktreeFiles map[string][]byte

// place writes the files where git does not see them. It replaces only what an earlier call wrote.
func (files worktreeFiles) place(dir string) error {
	worktree, err := repo.Open(dir)
	if err != nil {
		return err
	}
	defer worktree.Close()
	// The files name one session, and there they would reach other tasks' sessions and the person's own.
	if worktree.GitDir == worktree.CommonDir || worktree.Checkout != realPath(dir) {
		return errors.New("its entry would be a file in your own checkout")
	}
	names := slices.Sorted(maps.Keys(files))
	for _, name := range names {
		_, err := os.Lstat(filepath.Join(dir, name))
		if !errors.Is(err, fs.ErrNotExist) && !placed(worktree, name) {
			return fmt.Errorf("the worktree has a %s of its own", name)
		}
		if err := worktree.Exclude("/" + name); err != nil {
			return err
		}
		if !ignored(worktree, name) {
			return fmt.Errorf("git cannot be made to ignore %s", name)
		}
	}
	for _, name := range names {
		if err := writeWiring(placedCopy(worktree, name), files[name]); err != nil {
			return err
		}
		if err := writeWiring(filepath.Join(dir, name), files[name]); err != nil {
			return err
		}
	}
	return nil
}

// withdraw removes what place wrote for an earlier session.
func (files worktreeFiles) withdraw(dir string) error {
	worktree, err := repo.Open(dir)
	if err != nil {
		return nil // nothing is placed outside a worktree
	}
	defer worktree.Close()
	for name := range files {
		if placed(worktree, name) && ignored(worktree, name) {
			err = errors.Join(err, os.Remove(filepath.Join(dir, name)))
		}
	}
	return err
}

// placedCopy tells our file from a person's, and goes when the worktree does.
func placedCopy(worktree *repo.Repo, name string) string {
	return filepath.Join(worktree.GitDir, "kangentic-wiring", name)
}

func placed(worktree *repo.Repo, name string) bool {
	ours, err := os.ReadFile(placedCopy(worktree, name))
	if err != nil {
		return false
	}
	found, err := os.ReadFile(filepath.Join(worktree.Checkout, name))
	return err == nil && bytes.Equal(found, ours)
}

// ignored is false for a path that is tracked, that a .gitignore brings back, or that leads through a link.
func ignored(worktree *repo.Repo, name string) bool {
	_, err := worktree.Git(context.Background(), "check-ignore", "--quiet", "--", name)
	return err == nil
}
