// Package remnant describes what a task leaves in a clone once its worktree is gone.
package remnant

import (
	"context"

	"kangentic/gitboard/repo"
)

// Kind says what a Remnant is.
type Kind string

// These are the kinds that have to do with a task's worktree.
const (
	Branch    Kind = "branch"
	Rescue    Kind = "rescue"
	Artifacts Kind = "artifacts"
	// SetAside is a folder with what no rescue can hold: edited copies of git.copyFiles, or a submodule's history.
	SetAside Kind = "setAside"
	// Landed is the ref that holds the tip of a branch which `land` has deleted.
	Landed Kind = "landed"
	// Scratch is a worktree in which landings are checked. It is no task's.
	Scratch Kind = "scratch"
)

// Remnant is one thing that can be removed.
type Remnant struct {
	Kind Kind
	// Name is a branch, a ref or a path.
	Name  string
	Bytes int64
	// Commit is where a branch or a rescue stands. It can be got back from there until git collects its garbage.
	Commit repo.Hash
	// OnlyHere is true if it holds work that exists nowhere else.
	OnlyHere bool
	Remove   func(context.Context) error
}
