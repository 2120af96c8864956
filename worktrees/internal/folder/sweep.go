package folder

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"kangentic/schema"
	"kangentic/worktrees/internal/paths"
)

// sweptSuffix marks a folder that git has forgotten, and that Sweep is to delete.
const sweptSuffix = ".kangentic-trash"

// leaveToSweep reports whether another process will delete a folder.
func (f Folders) leaveToSweep(trash string) bool {
	if f.SweepLater == nil {
		return false
	}
	swept := trash + "-" + schema.RandomID(4) + sweptSuffix
	if err := os.Rename(trash, swept); err != nil {
		return false
	}
	parent := filepath.Dir(trash)
	if err := f.SweepLater(parent); err != nil {
		return os.Rename(swept, trash) != nil // the next sweep takes what cannot be got back
	}
	return true
}

// Sweep deletes the removed worktrees that lie in a folder, including any that an earlier sweep did not finish.
func Sweep(parent string) error {
	entries, _ := os.ReadDir(parent) // a folder that is gone holds none
	var failures []error
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), sweptSuffix) {
			failures = append(failures, paths.RemoveAll(filepath.Join(parent, entry.Name())))
		}
	}
	return errors.Join(failures...)
}
