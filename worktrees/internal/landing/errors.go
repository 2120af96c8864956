package landing

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"kangentic/gitboard/repo"
	"kangentic/schema"
)

// ConflictError is a change that git cannot merge into the base.
type ConflictError struct {
	// What names the change, such as a branch.
	What  string
	Base  schema.Branch
	Files []string
	// OnlyByCommit is true if the work merges as a whole, and conflicts only as its commits are replayed.
	OnlyByCommit bool
}

func (e *ConflictError) Error() string {
	return fmt.Sprintf("%s conflicts with %s in %s", e.What, e.Base, cmp.Or(list(e.Files), "a renamed folder"))
}

// Kind is that of a state which must change first.
func (e *ConflictError) Kind() schema.NoticeKind { return schema.ErrorConflict }

// ProtectedError is a push that the remote refused although nobody else had moved the base.
type ProtectedError struct {
	Upstream string
	Cause    error
}

func (e *ProtectedError) Error() string {
	return fmt.Sprintf("%s refused the push, and may be protected: %v", e.Upstream, e.Cause)
}

// Kind is that of a state which must change first.
func (e *ProtectedError) Kind() schema.NoticeKind { return schema.ErrorConflict }

// ErrNothing is in the error of a branch that changes nothing.
var ErrNothing = errors.New("there is nothing to land")

// ErrUnsure is in the error of a push that may have got through all the same.
var ErrUnsure = errors.New("it is not known whether the push got through")

// FilesRefusedError is a refusal of the landing's files, and not of its message, by one of git's hooks.
type FilesRefusedError struct{ *repo.HookError }

// AlteredError is a run of the checks that changed tracked files, so that what passed is not what would land.
type AlteredError struct{ Files []string }

func (e *AlteredError) Error() string {
	return "the checks changed tracked files (" + list(e.Files) + "), so what passed is not what would land"
}

// Kind is that of a state which must change first.
func (e *AlteredError) Kind() schema.NoticeKind { return schema.ErrorConflict }

func list(files []string) string {
	const shown = 20
	text := strings.Join(files[:min(len(files), shown)], ", ")
	if len(files) > shown {
		text += fmt.Sprintf(", and %d more", len(files)-shown)
	}
	return text
}
