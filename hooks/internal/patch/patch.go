// Package patch reads git's description of the difference between two trees into files, hunks and numbered lines.
// It runs nothing.
package patch

import (
	"fmt"

	"kangentic/gitboard/repo"
)

// FileStatus says what happened to a file.
type FileStatus string

// The things that can happen to a file. A renamed one may have been edited too.
const (
	FileAdded    FileStatus = "added"
	FileModified FileStatus = "modified"
	FileRenamed  FileStatus = "renamed"
	FileDeleted  FileStatus = "deleted"
)

// FileMode is git's mode of a file, such as "100644". It is empty for a file that is not there.
type FileMode string

// The modes of what is not an ordinary file.
const (
	ModeExecutable FileMode = "100755"
	ModeLink       FileMode = "120000"
	ModeSubmodule  FileMode = "160000"
)

// FileDigest stands for a file's change. It stays the same when only other parts of the file change with the base.
type FileDigest string

// DiffFile is the change to one file.
type DiffFile struct {
	// Path is relative to the top of the repository. For a deleted file it is where the file was.
	Path string `json:"path"`
	// OldPath is set for a renamed file.
	OldPath string     `json:"oldPath,omitempty"`
	Status  FileStatus `json:"status"`
	OldMode FileMode   `json:"oldMode,omitempty"`
	Mode    FileMode   `json:"mode,omitempty"`
	OldBlob repo.Hash  `json:"oldBlob,omitempty"`
	Blob    repo.Hash  `json:"blob,omitempty"`

	Added   int  `json:"added"`
	Removed int  `json:"removed"`
	Binary  bool `json:"binary"`
	// Generated is true of lock files, and of other files that a program writes.
	Generated bool `json:"generated"`
	// Uncommitted is true if some of the change is only in the task's worktree.
	Uncommitted bool `json:"uncommitted"`
	// Viewed is true if the person has marked the file, and its change is still the same.
	Viewed bool       `json:"viewed"`
	Digest FileDigest `json:"digest"`

	Hunks []DiffHunk `json:"hunks,omitempty"`
}

// HasContent is false of a deleted file and of a submodule, neither of which has a blob to read.
func (f *DiffFile) HasContent() bool { return f.Blob != "" && f.Mode != ModeSubmodule }

// DiffHunk is a run of changed lines, with the lines around them.
type DiffHunk struct {
	// A side with no lines starts at the line before the hunk.
	OldStart int `json:"oldStart"`
	OldLines int `json:"oldLines"`
	NewStart int `json:"newStart"`
	NewLines int `json:"newLines"`
	// Heading is what git takes to be the enclosing function.
	Heading string     `json:"heading,omitempty"`
	Lines   []DiffLine `json:"lines"`
}

// Range is the start of the hunk's first line in a patch, such as "@@ -1,3 +1,4 @@".
func (h *DiffHunk) Range() string {
	return fmt.Sprintf("@@ -%d,%d +%d,%d @@", h.OldStart, h.OldLines, h.NewStart, h.NewLines)
}

// LineKind says on which sides of a diff a line is.
type LineKind string

// The kinds of lines.
const (
	LineContext LineKind = "context"
	LineAdded   LineKind = "added"
	LineRemoved LineKind = "removed"
)

// Sign is the character that starts such a line in a patch.
func (k LineKind) Sign() string {
	switch k {
	case LineAdded:
		return "+"
	case LineRemoved:
		return "-"
	}
	return " "
}

// DiffLine is one line of a hunk.
type DiffLine struct {
	Kind LineKind `json:"kind"`
	// Old and New count from 1. Each is 0 if the line is not on that side.
	Old int `json:"old,omitempty"`
	New int `json:"new,omitempty"`
	// Text is the line as it is in the file, with any carriage return, and without the line feed.
	Text string `json:"text"`
	// NoNewline is true of a file's last line if no line feed ends it.
	NoNewline bool `json:"noNewline,omitempty"`
}
