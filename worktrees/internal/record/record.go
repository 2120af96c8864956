// Package record stores what this clone knows of each task's checkout. A record outlives the worktree, because agent
// CLIs find a conversation by its folder.
package record

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"kangentic/gitboard/home"
	"kangentic/gitboard/private"
	"kangentic/gitboard/repo"
	"kangentic/schema"
	"kangentic/worktrees/internal/leftovers"
	"kangentic/worktrees/internal/paths"
)

// State is the content of a record's file.
type State struct {
	private.Versioned
	// Active is true from a finished Ensure until Release.
	Active bool `json:"active"`
	// Folder is where the task's own worktree is, was or will be.
	Folder Location `json:"folder,omitempty"`
	// Borrowed is the checkout that the task last used in place of Folder.
	Borrowed Location `json:"borrowed,omitempty"`
	// Unbound means that Borrowed is used on whatever branch it is on.
	Unbound bool          `json:"unbound,omitempty"`
	Branch  schema.Branch `json:"branch,omitempty"`
	Base    schema.Branch `json:"base,omitempty"`
	// FetchFailed says that the worktree was made without the remote's answer.
	FetchFailed bool `json:"fetchFailed,omitempty"`
	// Copied has the SHA-256 of each file from git.copyFiles, as it was when copied.
	Copied map[string]string `json:"copied,omitempty"`
	// Making is set while Folder is half made.
	Making *Attempt `json:"making,omitempty"`
	// Leftovers is what a worker has yet to report of the files that it committed or held back.
	Leftovers leftovers.Leftovers `json:"leftovers,omitzero"`
}

// Stored is false for the state of a task that has no record.
func (s State) Stored() bool { return s.Format != 0 }

// Attempt is what it takes to clear up after a build that does not finish.
type Attempt struct {
	Branch schema.Branch `json:"branch"`
	// CreatedAt is the commit at which the attempt creates Branch. It is empty if Branch was there before.
	CreatedAt repo.Hash `json:"createdAt,omitempty"`
}

// Location is a stored path. One inside the repository is relative to the git folder, so that it survives a move.
type Location string

// Record is one task's State, and where to save it.
type Record struct {
	State
	Task schema.TaskID
	repo *repo.Repo
}

// Read returns a task's record, which is empty if it has none.
func Read(r *repo.Repo, task schema.TaskID) (*Record, error) {
	if !task.Valid() {
		return nil, fmt.Errorf("%q is not a task id", task)
	}
	rec := &Record{Task: task, repo: r}
	if _, err := private.ReadJSON(rec.File(), &rec.State); err != nil {
		return nil, err
	}
	return rec, nil
}

// Tasks lists the tasks that have a record.
func Tasks(clone home.Clone) ([]schema.TaskID, error) {
	entries, err := os.ReadDir(clone.Worktrees())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("list worktrees: %w", err)
	}
	var tasks []schema.TaskID
	for _, entry := range entries {
		if task, ok := home.TaskOfWorktreeRecord(entry.Name()); ok {
			tasks = append(tasks, task)
		}
	}
	return tasks, nil
}

// File is where the record is stored.
func (r *Record) File() string { return r.repo.Home().WorktreeRecord(r.Task) }

// Save writes the record.
func (r *Record) Save() error {
	r.Versioned = private.Current()
	return private.WriteJSON(r.File(), r.State)
}

// Revert puts back an earlier state, which may be that of having no record.
func (r *Record) Revert(before State) error {
	r.State = before
	if before.Stored() {
		return r.Save()
	}
	if err := os.Remove(r.File()); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Locate turns an absolute path into the form that is stored.
func (r *Record) Locate(path string) Location {
	if _, ok := paths.Inside(paths.Root(r.repo), path); ok {
		if relative, err := filepath.Rel(r.repo.CommonDir, path); err == nil {
			path = relative
		}
	}
	return Location(filepath.ToSlash(path))
}

// Path is the inverse of Locate.
func (r *Record) Path(l Location) string {
	if l == "" {
		return ""
	}
	return paths.Absolute(r.repo.CommonDir, filepath.FromSlash(string(l)))
}

// FolderPath is the absolute path of the task's own worktree.
func (r *Record) FolderPath() string { return r.Path(r.Folder) }

// BorrowedPath is the absolute path of the checkout that the task used in place of its own, or "".
func (r *Record) BorrowedPath() string { return r.Path(r.Borrowed) }

// Live reports whether the task has a checkout that is ready and still there.
func (r *Record) Live() bool {
	if !r.Active {
		return false
	}
	if r.Borrowed != "" {
		return paths.Exists(r.BorrowedPath())
	}
	return r.Folder != "" && paths.Exists(filepath.Join(r.FolderPath(), ".git"))
}

// Checkout is the absolute path of the checkout that the task works in, or last did.
func (r *Record) Checkout() string {
	if r.Borrowed != "" {
		return r.BorrowedPath()
	}
	return r.FolderPath()
}
