package schema

import "strings"

// WorkState says how a task's work stands to its base.
type WorkState string

// A task's work is in exactly one of these states.
const (
	// WorkNone is a task with no branch, or whose branch changes nothing.
	WorkNone WorkState = "none"
	// WorkOpen is work that the base lacks.
	WorkOpen WorkState = "open"
	// WorkConflicted is work that the base lacks, and that git cannot merge into it.
	WorkConflicted WorkState = "conflicted"
	// WorkMerging is work whose worktree has stopped half-way through a merge or a rebase.
	WorkMerging WorkState = "merging"
	// WorkLanded is work that the base holds.
	WorkLanded WorkState = "landed"
	// WorkUnknown is work whose commits are not in this clone.
	WorkUnknown WorkState = "unknown"
)

// IsOutstanding reports whether the base is known to lack the work, or is not known to hold it.
func (s WorkState) IsOutstanding() bool { return s != WorkNone && s != WorkLanded }

// LandedBy says how it is known that work has landed. A later release may add ways.
type LandedBy string

// The first three are found in the base's history.
const (
	ByMerge       LandedBy = "merge"
	ByRebase      LandedBy = "rebase"
	BySquash      LandedBy = "squash"
	ByPullRequest LandedBy = "pullRequest"
	// ByWord is a person's say-so.
	ByWord LandedBy = "word"
)

// TaskTrailer starts the line by which a commit's message says that it lands a task. The task's id follows.
const TaskTrailer = "Kangentic-Task: "

// RevertTrailer starts the line by which a commit's message says that it takes a task's work back.
const RevertTrailer = "Kangentic-Revert: "

// CommitID is the whole hash of a git commit.
type CommitID string

// Valid reports whether c is a SHA-1 or a SHA-256 hash, and so safe to hand to git.
func (c CommitID) Valid() bool {
	const sha1Digits, sha256Digits = 40, 64
	return (len(c) == sha1Digits || len(c) == sha256Digits) && strings.Trim(string(c), "0123456789abcdef") == ""
}

// Short is the start of the hash, for people.
func (c CommitID) Short() string {
	const digits = 10
	return string(c[:min(len(c), digits)])
}

// PatchID is a digest of what some commits change. A squash of those commits has the same one.
type PatchID string
