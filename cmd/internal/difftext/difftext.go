// Package difftext words a task's diff in the same way for the command line, the live board and MCP.
// What it returns may hold anyone's text.
package difftext

import (
	"fmt"
	"slices"
	"strings"

	"kangentic/gitboard"
	"kangentic/hooks"
	"kangentic/schema"
)

// Size is such as "3 files, +42 -7".
func Size(diff *hooks.TaskDiff) string {
	return fmt.Sprintf("%s, +%d -%d", gitboard.Count(len(diff.Files), "file"), diff.Added, diff.Removed)
}

// Scope says what a diff compares, such as "against main".
func Scope(diff *hooks.TaskDiff) string {
	switch {
	case diff.SinceReview:
		return "since your review of " + diff.ReviewedAt.Local().Format("Jan 2 15:04")
	case diff.Landed != "":
		return fmt.Sprintf("landed in %s with %s", diff.Base, schema.CommitID(diff.Landed).Short())
	case diff.Branch == "" || diff.Branch == diff.Base:
		return "uncommitted in its checkout"
	}
	return "against " + string(diff.Base)
}

// Empty is the sentence for a diff that has no files.
func Empty(diff *hooks.TaskDiff) string {
	isRescued := func(gap hooks.DiffGap) bool { return gap.Cause == hooks.GapRescued }
	switch {
	case slices.ContainsFunc(diff.Gaps, isRescued):
		return fmt.Sprintf("Task %s has no committed change to show.", diff.ShortID)
	case diff.SinceReview:
		return fmt.Sprintf("Nothing in task %s has changed %s.", diff.ShortID, Scope(diff))
	case diff.Branch == "" && diff.Span.To == "":
		return fmt.Sprintf("Task %s has no branch yet.", diff.ShortID)
	}
	return fmt.Sprintf("Task %s changes nothing yet.", diff.ShortID)
}

// Gap is a sentence on what a diff leaves out.
func Gap(gap hooks.DiffGap) string {
	switch gap.Cause {
	case hooks.GapMerging:
		return "Uncommitted files are left out, since the worktree is in the middle of a merge or a rebase."
	case hooks.GapElsewhere:
		return "The worktree's own commits and files are left out, since it is not at the newest commit of the task's branch."
	case hooks.GapRescued:
		return fmt.Sprintf("Uncommitted files are left out, since the worktree is gone. They are saved in %s: "+
			"`git show %[1]s` shows them, and they come back with the worktree.", gap.Rescue)
	case hooks.GapEarlierCommits:
		return "Only the last commit of the landing is shown, since this clone cannot tell where the work began."
	case hooks.GapTooLarge:
		return gap.Path + " is left out, since it is untracked and larger than 64 MB."
	case hooks.GapRepository:
		return gap.Path + " is left out, since it is an untracked git repository."
	}
	return gap.Path + " is left out, since it cannot be read."
}

// Letter is git's letter for what happened to a file.
func Letter(file *hooks.DiffFile) string { return strings.ToUpper(string(file.Status[:1])) }

// Name is a file's path, after its old one if it was renamed.
func Name(file *hooks.DiffFile) string {
	if file.OldPath != "" {
		return file.OldPath + " → " + file.Path
	}
	return file.Path
}

// Notes lists what there is to say of a file besides its name and its lines.
func Notes(file *hooks.DiffFile) []string {
	var notes []string
	add := func(holds bool, note string) {
		if holds {
			notes = append(notes, note)
		}
	}
	isAddedOrDeleted := file.OldMode == "" || file.Mode == ""
	add(file.Mode == hooks.ModeSubmodule || file.Mode == "" && file.OldMode == hooks.ModeSubmodule, "submodule")
	add(file.Mode == hooks.ModeLink, "link")
	add(!isAddedOrDeleted && file.OldMode != file.Mode, fmt.Sprintf("mode %s → %s", file.OldMode, file.Mode))
	add(file.OldMode == "" && file.Mode == hooks.ModeExecutable, "executable")
	add(file.Binary, "binary")
	add(isAddedOrDeleted && !file.Binary && file.Added+file.Removed == 0, "empty")
	add(file.Generated, "generated")
	add(file.Uncommitted, "uncommitted")
	add(file.Viewed, "viewed")
	return notes
}
