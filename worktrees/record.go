package worktrees

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"kangentic/gitboard/private"
	"kangentic/gitboard/repo"
	"kangentic/schema"
)

const recordSuffix = ".json"

// record is what this clone knows of a task's checkout. It outlives the
// worktree, because agent CLIs find a conversation by its folder.
type record struct {
	private.Versioned
	// Active is true from a finished Ensure until Release.
	Active bool `json:"active"`
	// Folder is where the task's own worktree is, was or will be.
	Folder location `json:"folder,omitempty"`
	// Borrowed is the checkout that the task last used in place of Folder.
	Borrowed location `json:"borrowed,omitempty"`
	// Unbound means that Borrowed is used on whatever branch it is on.
	Unbound bool          `json:"unbound,omitempty"`
	Branch  schema.Branch `json:"branch,omitempty"`
	Base    schema.Branch `json:"base,omitempty"`
	// FetchFailed says that the worktree was made without the remote's answer.
	FetchFailed bool `json:"fetchFailed,omitempty"`
	// Copied has each file from git.copyFiles, as it was when copied.
	Copied map[string]digest `json:"copied,omitempty"`
	// Making is set while Folder is half made.
	Making *attempt `json:"making,omitempty"`
}

// attempt is what it takes to clear up after a build that does not finish.
type attempt struct {
	Branch schema.Branch `json:"branch"`
	// CreatedAt is where the attempt creates Branch; empty if it was there before.
	CreatedAt repo.Hash `json:"createdAt,omitempty"`
}

// location is a stored path. One inside the repository is relative to the git
// folder, so that it survives a move.
type location string

func (m *Manager) locate(path string) location {
	if _, ok := inside(m.root(), path); ok {
		if relative, err := filepath.Rel(m.repo.CommonDir, path); err == nil {
			path = relative
		}
	}
	return location(filepath.ToSlash(path))
}

func (m *Manager) path(l location) string {
	if l == "" {
		return ""
	}
	return absolute(m.repo.CommonDir, filepath.FromSlash(string(l)))
}

func (m *Manager) stateDir() string { return filepath.Join(m.repo.StateDir(), "worktrees") }

func (m *Manager) recordPath(task schema.TaskID) string {
	return filepath.Join(m.stateDir(), string(task)+recordSuffix)
}

func (m *Manager) readRecord(task schema.TaskID) (record, error) {
	var rec record
	if !task.Valid() {
		return rec, fmt.Errorf("%q is not a task id", task)
	}
	_, err := private.ReadJSON(m.recordPath(task), &rec)
	return rec, err
}

func (m *Manager) describe(task schema.TaskID, rec record) Worktree {
	w := Worktree{Task: task, Path: m.path(rec.Folder), Branch: rec.Branch, Base: rec.Base, FetchFailed: rec.FetchFailed}
	if rec.Borrowed != "" {
		w.Path = m.path(rec.Borrowed)
		w.Borrowed = true
	}
	if rec.Unbound {
		w.Branch = ""
		w.Base = ""
	}
	return w
}

func (j *job) folder() string { return j.path(j.rec.Folder) }

func (j *job) save() error {
	j.rec.Versioned = private.Current()
	return private.WriteJSON(j.recordPath(j.task), j.rec)
}

// revertRecord puts back a record as readRecord returned it, which may be none.
func (j *job) revertRecord(before record) error {
	j.rec = before
	if before.Format != 0 {
		return j.save()
	}
	if err := os.Remove(j.recordPath(j.task)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
