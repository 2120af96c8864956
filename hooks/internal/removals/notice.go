package removals

import (
	"fmt"
	"strings"

	"kangentic/gitboard"
	"kangentic/gitboard/store"
	"kangentic/schema"
)

// A notice names no more than these. `recover --dry-run` lists them all.
const (
	namedRemovals = 5
	namedTasks    = 10
)

// Warnings words the report's removals, one notice for each.
func (r Report) Warnings() []schema.Notice {
	var notices []schema.Notice
	for _, removal := range r.Removals[:min(len(r.Removals), namedRemovals)] {
		notices = append(notices, schema.AboutSharing.Warnf("%s%s %s brings the files back, and %s lets them go.",
			Describe(removal), whenFelt(removal), schema.OpRecover.Action(), schema.OpRecover.Action().With("accept", "")))
	}
	if more := len(r.Removals) - namedRemovals; more > 0 {
		notices = append(notices, schema.AboutSharing.Warnf("%s removed board files too; %s lists them.",
			gitboard.Count(more, "more commit"), schema.OpRecover.Action().With("dry-run", "")))
	}
	for _, removal := range r.RecoveriesToCommit {
		notices = append(notices, commitBeforePush(removal))
	}
	return notices
}

// Doubt says that the clone cannot tell. It is for a report whose RemovalsUnknown is true.
func (Report) Doubt() schema.Notice {
	return schema.AboutSharing.Notef("This clone cannot tell whether a commit removed change files, since it is " +
		"shallow or lacks old objects. In a shallow one, `git fetch --unshallow` gets the history.")
}

func commitBeforePush(removal store.Removal) schema.Notice {
	return schema.AboutSharing.Warnf("Commit %.7s is not pushed yet, and would take the recovered files from your "+
		"teammates; run %s on the board branch before you push.", removal.Commit, schema.OpCommit.Action())
}

// Describe names a removal's commit and its tasks, in whole sentences.
func Describe(removal store.Removal) string {
	var gone, changed []store.RemovedTask
	for _, task := range removal.Tasks {
		if task.Gone {
			gone = append(gone, task)
		} else {
			changed = append(changed, task)
		}
	}
	commit := fmt.Sprintf("Commit %.7s", removal.Commit)
	if removal.Author != "" {
		commit += fmt.Sprintf(" (%q, by %s)", gitboard.Excerpt(removal.Subject), gitboard.Excerpt(removal.Author.Name()))
	}
	files := gitboard.Count(len(removal.Files), "board file")
	return fmt.Sprintf("%s removed %s.%s%s", commit, files, listTasks("gone", gone), listTasks("changed", changed))
}

func listTasks(fate string, tasks []store.RemovedTask) string {
	if len(tasks) == 0 {
		return ""
	}
	return fmt.Sprintf(" Tasks %s: %s.", fate, nameTasks(tasks))
}

func nameTasks(tasks []store.RemovedTask) string {
	var names []string
	for _, task := range tasks[:min(len(tasks), namedTasks)] {
		names = append(names, fmt.Sprintf("%s %q", task.ShortID, gitboard.Excerpt(task.Title)))
	}
	if more := len(tasks) - namedTasks; more > 0 {
		names = append(names, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(names, ", ")
}

// whenFelt is for a removal that this board does not show yet.
func whenFelt(removal store.Removal) string {
	switch {
	case !removal.Pending:
		return ""
	case removal.Local:
		return " That shows on the board once the commit is pushed."
	}
	return " That shows on your board once you pull."
}
