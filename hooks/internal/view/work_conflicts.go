package view

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"kangentic/schema"
)

// TaskConflict is another open task, whose work cannot be merged with a task's own.
type TaskConflict struct {
	Task    schema.TaskID `json:"task"`
	ShortID string        `json:"-"`
	Files   []string      `json:"files"`
}

// SetConflicts notes the tasks that the work conflicts with.
func (w *Work) SetConflicts(conflicts []TaskConflict) {
	w.ConflictsWith = make([]schema.TaskID, len(conflicts))
	for i := range conflicts {
		w.ConflictsWith[i] = conflicts[i].Task
	}
	w.TaskConflicts = nil
	if len(conflicts) > 0 {
		w.TaskConflicts = conflicts
	}
}

// ConflictNote says on one line what the work conflicts with, and where. It is empty if there is no conflict.
func (t *Task) ConflictNote() string {
	var parts []string
	if files := t.Work.ConflictFiles; len(files) > 0 {
		parts = append(parts, t.baseName()+" in "+FirstFiles(files, 2))
	}
	if conflicts := t.Work.TaskConflicts; len(conflicts) > 0 {
		parts = append(parts, namesOf(conflicts)+" in "+FirstFiles(filesOf(conflicts), 2))
	}
	if len(parts) == 0 {
		return ""
	}
	return "conflicts with " + strings.Join(parts, "; with ")
}

// ConflictBadges is ConflictNote for a narrow card: one badge for the base, and one for the other tasks.
func (t *Task) ConflictBadges() []string {
	var badges []string
	if files := t.Work.ConflictFiles; len(files) > 0 {
		badges = append(badges, "≠ "+t.baseName()+": "+firstAndCount(schema.OneLine(path.Base(files[0])), len(files)))
	}
	if conflicts := t.Work.TaskConflicts; len(conflicts) > 0 {
		files := filesOf(conflicts)
		tasks := firstAndCount(conflicts[0].ShortID, len(conflicts))
		badges = append(badges, "≠ "+tasks+": "+firstAndCount(schema.OneLine(path.Base(files[0])), len(files)))
	}
	return badges
}

// ConflictLines has a line for the base and for each task that the work conflicts with, for a task's details.
func (t *Task) ConflictLines() []string {
	const shown = 20
	var lines []string
	if files := t.Work.ConflictFiles; len(files) > 0 {
		lines = append(lines, "with "+t.baseName()+" in "+FirstFiles(files, shown))
	}
	for _, conflict := range t.Work.TaskConflicts {
		lines = append(lines, "with task "+string(conflict.Task)+" in "+FirstFiles(conflict.Files, shown))
	}
	return lines
}

func (t *Task) baseName() string { return schema.OneLine(cmp.Or(string(t.Base), "its base")) }

func firstAndCount(first string, count int) string {
	if count == 1 {
		return first
	}
	return first + " +" + strconv.Itoa(count-1)
}

func namesOf(conflicts []TaskConflict) string {
	names := conflicts[0].ShortID
	switch len(conflicts) {
	case 1:
		return names
	case 2:
		return names + " and " + conflicts[1].ShortID
	}
	return names + " and " + strconv.Itoa(len(conflicts)-1) + " more"
}

// filesOf lists each file of the conflicts once.
func filesOf(conflicts []TaskConflict) []string {
	files := conflicts[0].Files
	isSame := func(other TaskConflict) bool { return slices.Equal(other.Files, files) }
	if !slices.ContainsFunc(conflicts, func(other TaskConflict) bool { return !isSame(other) }) {
		return files
	}
	var all []string
	for _, conflict := range conflicts {
		all = append(all, conflict.Files...)
	}
	slices.Sort(all)
	return slices.Compact(all)
}
