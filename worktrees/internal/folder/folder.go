// Package folder chooses, prepares and deletes the folder of a task's worktree. It does not ask what the files are
// worth: the caller saves them first.
package folder

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"kangentic/gitboard/home"
	"kangentic/gitboard/repo"
	"kangentic/schema"
	"kangentic/worktrees/internal/gitadmin"
	"kangentic/worktrees/internal/paths"
	"kangentic/worktrees/internal/report"
)

// trashSuffix marks a folder whose work is safe and which is being deleted.
const trashSuffix = ".removing"

// Folders are the worktree folders of one clone.
type Folders struct {
	Git *repo.Repo
	// Root is that of paths.Root. MainCheckout is the same, but empty in a bare repository.
	Root, MainCheckout string
	Notify             report.Notifier
	// SweepLater has another process call Sweep, so that Delete need not wait for the files to go. It may be nil.
	SweepLater func(parent string) error
}

// Hide keeps a worktree out of the main checkout's status.
func (f Folders) Hide(folder string) error {
	name, ok := paths.Inside(f.MainCheckout, folder)
	if !ok {
		return nil
	}
	parent := path.Dir(name)
	shared, err := f.holdsProjectFiles(parent)
	if err != nil {
		return err
	}
	if shared {
		// The star also hides the names that Clear and Delete give the folder.
		return f.Git.Exclude(paths.IgnorePattern(name) + "*")
	}
	return f.Git.Exclude(paths.IgnorePattern(parent) + "/")
}

// holdsProjectFiles takes a path relative to the main checkout.
func (f Folders) holdsProjectFiles(dir string) (bool, error) {
	if dir == home.DefaultWorktreesDir {
		return false, nil
	}
	head, err := f.Git.Resolve(repo.Head)
	if err != nil {
		return false, err
	}
	tracked, err := f.Git.Lookup(head, dir)
	if err != nil {
		return false, err
	}
	return dir == "." || tracked.IsTree(), nil
}

// Clear makes room for a new worktree. Whatever is there may be somebody's work, so it is moved and not deleted.
func (f Folders) Clear(folder string) error {
	if !paths.Exists(folder) {
		return nil
	}
	if err := os.Remove(folder); err == nil {
		return nil // it was empty
	}
	kept := folder + ".kept-" + schema.RandomID(4)
	if err := os.Rename(folder, kept); err != nil {
		return fmt.Errorf("move away a folder that is no longer a worktree: %w", err)
	}
	f.Notify.Infof("%s was no longer a git worktree; its files are now in %s", folder, kept)
	return nil
}

// Delete removes a folder and git's records of it. It renames before it deletes, so that a half-deleted worktree is
// never taken for one in which the agent deleted files.
func (f Folders) Delete(folder string, admins ...gitadmin.Dir) error {
	trash := folder + trashSuffix
	if err := paths.RemoveAll(trash); err != nil {
		trash += "-" + schema.RandomID(4)
	}
	if paths.Exists(folder) {
		if err := os.Rename(folder, trash); err != nil {
			return fmt.Errorf("remove worktree: %w", err)
		}
	}
	if err := gitadmin.Unregister(f.Git, admins...); err != nil {
		return err
	}
	if f.leaveToSweep(trash) {
		return nil
	}
	if err := paths.RemoveAll(trash); err != nil {
		f.Notify.Infof("could not delete all of the old worktree (%v); delete %s yourself", err, trash)
	}
	return gitadmin.Exclusively(f.Git, func() error {
		f.removeEmptyParents(folder)
		return nil
	})
}

// removeEmptyParents removes the folders that were made only to hold worktrees, once they are empty.
func (f Folders) removeEmptyParents(folder string) {
	parent := filepath.Dir(folder)
	if beside := Beside(f.Root); parent != beside && parent == paths.Canonical(beside) {
		return // the person's link leads here, as to another disk
	}
	if strings.HasSuffix(parent, besideSuffix) {
		_ = os.Remove(parent)
		return
	}
	if parent != filepath.Join(f.Root, home.DefaultWorktreesDir) {
		return
	}
	if err := os.Remove(parent); err != nil {
		return
	}
	_ = os.Remove(filepath.Dir(parent))
}
