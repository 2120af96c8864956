// Package gitadmin reads and changes git's own records of linked worktrees, and marks which task owns one.
package gitadmin

import (
	"path/filepath"
	"strings"

	"kangentic/gitboard/private"
	"kangentic/schema"
	"kangentic/worktrees/internal/paths"
)

// These two lie in a Dir, so they go when the worktree does.
const (
	ownerFile  = "kangentic-task"
	configFile = "kangentic-config"
)

// Dir is git's administrative folder for one linked worktree: <common dir>/worktrees/<name>. Empty means none.
type Dir string

// Of follows a checkout's .git file.
func Of(checkout string) Dir {
	if checkout == "" {
		return ""
	}
	link, ok := strings.CutPrefix(paths.ReadLine(filepath.Join(checkout, ".git")), "gitdir: ")
	if !ok {
		return ""
	}
	return Dir(paths.Canonical(paths.Absolute(checkout, link)))
}

// Name is what git calls the worktree.
func (d Dir) Name() string { return filepath.Base(string(d)) }

// File returns the path of a file in the folder.
func (d Dir) File(name string) string { return filepath.Join(string(d), name) }

// Has reports whether the folder has a file.
func (d Dir) Has(name string) bool { return paths.Exists(d.File(name)) }

// HalfWayNames are the files of which the folder has one while a merge or a rebase is unfinished.
func HalfWayNames() []string { return []string{"MERGE_HEAD", "rebase-merge", "rebase-apply"} }

// Locked reports whether somebody has run `git worktree lock`.
func (d Dir) Locked() bool { return d.Has("locked") }

// Owner returns the task that the worktree was made for, or "".
func (d Dir) Owner() schema.TaskID {
	if d == "" {
		return ""
	}
	task := schema.TaskID(paths.ReadLine(d.File(ownerFile)))
	if !task.Valid() {
		return ""
	}
	return task
}

// Checkout is where git believes the worktree to be.
func (d Dir) Checkout() string {
	link := paths.ReadLine(d.File("gitdir"))
	if link == "" {
		return ""
	}
	return paths.Canonical(filepath.Dir(paths.Absolute(string(d), link)))
}

// Holds reports whether the folder and a checkout point at each other.
func (d Dir) Holds(checkout string) bool {
	return d != "" && Of(checkout) == d && d.Checkout() == paths.Canonical(checkout)
}

// Link makes the folder and a checkout point at each other.
func (d Dir) Link(checkout string) error {
	dotGit := filepath.Join(checkout, ".git")
	if err := private.Write(d.File("gitdir"), []byte(filepath.ToSlash(dotGit)+"\n")); err != nil {
		return err
	}
	return private.Write(dotGit, []byte(d.linkFrom(checkout)+"\n"))
}

// Sound reports whether the links are as Link writes them, or as good. It is cheap enough for every command.
func (d Dir) Sound() bool {
	dotGit := paths.ReadLine(d.File("gitdir"))
	if dotGit == "" {
		return false
	}
	checkout := filepath.Dir(paths.Absolute(string(d), dotGit))
	link := paths.ReadLine(filepath.Join(checkout, ".git"))
	if link == d.linkFrom(checkout) {
		return true
	}
	return !d.movesWith(checkout) && d.Holds(checkout)
}

// linkFrom is the line in a checkout's .git file. It is relative where the two move together, because `git clean`
// spares a worktree only while that line leads somewhere.
func (d Dir) linkFrom(checkout string) string {
	target := string(d)
	relative, err := filepath.Rel(checkout, target)
	if err == nil && d.movesWith(checkout) {
		target = relative
	}
	return "gitdir: " + filepath.ToSlash(target)
}

// movesWith reports whether a worktree lies in the main checkout, and the git folder does too.
func (d Dir) movesWith(checkout string) bool {
	common := filepath.Dir(filepath.Dir(string(d)))
	_, inside := paths.Inside(filepath.Dir(common), checkout)
	return inside && filepath.Base(common) == ".git"
}
