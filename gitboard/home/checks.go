package home

import (
	"path/filepath"

	"kangentic/schema"
)

// CheckStates holds the files that say how tasks' checks stand. The name of each begins with a task's id and a dot.
func (b Board) CheckStates() string { return b.path("checks", "states") }

// CheckRecord is the file in CheckStates with the last results of a task's checks.
func (b Board) CheckRecord(task schema.TaskID) string {
	return filepath.Join(b.CheckStates(), string(task)+".json")
}

// CheckProgress is the file in CheckStates that names the check which is running.
func (b Board) CheckProgress(task schema.TaskID) string {
	return filepath.Join(b.CheckStates(), string(task)+".running")
}

// CheckArrival is the file in CheckStates that says why a card stays in a column that checks or lands.
func (b Board) CheckArrival(task schema.TaskID) string {
	return filepath.Join(b.CheckStates(), string(task)+".arrival")
}

// CheckFiles is the folder of the larger files that go with a CheckRecord.
func (b Board) CheckFiles(task schema.TaskID) string { return b.path("checks", "tasks", string(task)) }

// CheckOutput is the file in CheckFiles with one check's output.
func (b Board) CheckOutput(task schema.TaskID, name string) string {
	return filepath.Join(b.CheckFiles(task), filepath.Base(name)+".log")
}

// CheckedTree is the file in CheckFiles that lists the code which was checked.
func (b Board) CheckedTree(task schema.TaskID) string {
	return filepath.Join(b.CheckFiles(task), "tree")
}

// CheckComparison is the file in CheckFiles that says how the task's code last compared with that. It may be deleted.
func (b Board) CheckComparison(task schema.TaskID) string {
	return filepath.Join(b.CheckFiles(task), "comparison")
}

// CheckLock is held while a task's checks run.
func (b Board) CheckLock(task schema.TaskID) string { return b.path("locks", string(task)+".checks") }

// ArrivalLock is held by the process that checks or lands a card which has arrived in a column.
func (b Board) ArrivalLock(task schema.TaskID) string {
	return filepath.Join(b.Clone.Reactions(), string(task)+"-arrival.lock")
}
