package home

import (
	"path/filepath"
	"strconv"

	"kangentic/schema"
)

// LandingLock is held by the one command that lands on a base.
func (c Clone) LandingLock(base schema.Branch) string {
	return c.path("landing", "base-"+string(schema.DigestOf(string(base)))+".lock")
}

// Scratches holds the state of the scratch worktrees, in which landings are checked.
func (c Clone) Scratches() string { return c.path("landing", "scratch") }

// ScratchRecord says where one scratch worktree is. They are numbered from 1.
func (c Clone) ScratchRecord(number int) string { return c.scratchFile(number, ".json") }

// ScratchLock is held by the command that uses a scratch worktree.
func (c Clone) ScratchLock(number int) string { return c.scratchFile(number, ".lock") }

// ScratchGitLock is held by each git command in a scratch worktree, even if the command's parent is killed.
func (c Clone) ScratchGitLock(number int) string { return c.scratchFile(number, ".git") }

func (c Clone) scratchFile(number int, suffix string) string {
	return filepath.Join(c.Scratches(), strconv.Itoa(number)+suffix)
}

// LandingNotes holds a file for each task whose landing has begun to take effect, and is not finished.
func (b Board) LandingNotes() string { return filepath.Join(b.Dir(), "landing", "unfinished") }

// LandingNote is the file in LandingNotes for one task.
func (b Board) LandingNote(task schema.TaskID) string {
	return filepath.Join(b.LandingNotes(), string(task)+".json")
}
