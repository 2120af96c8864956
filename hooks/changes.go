package hooks

import (
	"context"

	"kangentic/hooks/internal/changes"
	"kangentic/hooks/internal/patch"
)

// DiffRequest says which of a task's changes to read.
type DiffRequest = changes.DiffRequest

// TaskDiff is what a task changes.
type TaskDiff = changes.TaskDiff

// DiffSpan names the two versions that a diff compares.
type DiffSpan = changes.DiffSpan

// DiffGap names something that a diff leaves out.
type DiffGap = changes.DiffGap

// DiffStamp tells whether a diff must be read again.
type DiffStamp = changes.Stamp

// DiffFile is the change to one file.
type DiffFile = patch.DiffFile

// DiffHunk is a run of changed lines, with their context.
type DiffHunk = patch.DiffHunk

// DiffLine is one numbered line of a hunk.
type DiffLine = patch.DiffLine

// FileDigest stands for a file's change, so that a viewed mark ends with it.
type FileDigest = patch.FileDigest

// ViewedMark says whether the person has viewed a file's change.
type ViewedMark = changes.ViewedMark

// FinishedReview is a review that the person has ended.
type FinishedReview = changes.FinishedReview

// What can happen to a file, the modes of those that are not ordinary, and the kinds of lines.
const (
	FileAdded    = patch.FileAdded
	FileModified = patch.FileModified
	FileRenamed  = patch.FileRenamed
	FileDeleted  = patch.FileDeleted

	ModeExecutable = patch.ModeExecutable
	ModeLink       = patch.ModeLink
	ModeSubmodule  = patch.ModeSubmodule

	LineContext = patch.LineContext
	LineAdded   = patch.LineAdded
	LineRemoved = patch.LineRemoved
)

// Why a diff leaves something out.
const (
	GapMerging        = changes.GapMerging
	GapElsewhere      = changes.GapElsewhere
	GapRescued        = changes.GapRescued
	GapEarlierCommits = changes.GapEarlierCommits
	GapTooLarge       = changes.GapTooLarge
	GapUnreadable     = changes.GapUnreadable
	GapRepository     = changes.GapRepository
)

// Diffs holds the operations on what tasks change.
type Diffs struct {
	room *changes.Service
}

// Diffs returns the operations on what tasks change.
func (p *Project) Diffs() Diffs { return Diffs{room: p.rooms.Changes} }

// Read returns a task's change against its base, uncommitted files included. For work that has landed, it is what landed.
func (d Diffs) Read(ctx context.Context, task string, request DiffRequest) (*TaskDiff, error) {
	return d.room.Diff(ctx, task, request)
}

// Stamp differs from the Stamp of a diff that is out of date. It costs much less than Read.
func (d Diffs) Stamp(ctx context.Context, task string) (DiffStamp, error) {
	return d.room.Stamp(ctx, task)
}

// Patch returns a diff in the form that `git apply` takes.
func (d Diffs) Patch(ctx context.Context, diff *TaskDiff) (string, error) {
	return d.room.Patch(ctx, diff)
}

// Whole returns a file's change as one hunk, which has every line of the file.
func (d Diffs) Whole(file *DiffFile) ([]DiffHunk, error) { return d.room.Whole(file) }

// FindFile returns the file of a diff that a path means: from the folder dir, or else from the top of the repository.
func (d Diffs) FindFile(diff *TaskDiff, path, dir string) (*DiffFile, error) {
	return d.room.FindFile(diff, path, dir)
}

// Mark records whether the person has read a file's change.
func (d Diffs) Mark(ctx context.Context, task string, mark ViewedMark) (ViewedMark, error) {
	return d.room.Mark(ctx, task, mark)
}

// FinishReview records that the person has reviewed the diff that had a span, or with none the diff as it is now.
func (d Diffs) FinishReview(ctx context.Context, task string, seen DiffSpan) (FinishedReview, error) {
	return d.room.FinishReview(ctx, task, seen)
}

// Pager returns the shell command through which `git diff` would show its output. It is empty for none.
func (d Diffs) Pager(ctx context.Context) string { return d.room.Pager(ctx) }
