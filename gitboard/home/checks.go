package home

import (
	"path/filepath"

	"kangentic/schema"
)

// Checks is where the results of a board's checks lie.
type Checks struct{ board Board }

// Checks returns that part of the board's state.
func (b Board) Checks() Checks { return Checks{board: b} }

// States holds the files that say how tasks' checks stand. The name of each begins with a task's id and a dot.
func (c Checks) States() string { return c.board.path("checks", "states") }

// Record is the file in States with the last results of a task's checks.
func (c Checks) Record(task schema.TaskID) string {
	return filepath.Join(c.States(), string(task)+".json")
}

// Progress is the file in States that names the check which is running.
func (c Checks) Progress(task schema.TaskID) string {
	return filepath.Join(c.States(), string(task)+".running")
}

// Arrival is the file in States that says why a card stays in a column that checks or lands.
func (c Checks) Arrival(task schema.TaskID) string {
	return filepath.Join(c.States(), string(task)+".arrival")
}

// Files is the folder of the larger files that go with a Record.
func (c Checks) Files(task schema.TaskID) string {
	return c.board.path("checks", "tasks", string(task))
}

// Output is the file in Files with one check's output.
func (c Checks) Output(task schema.TaskID, name string) string {
	return filepath.Join(c.Files(task), filepath.Base(name)+".log")
}

// Tree is the file in Files that lists the code which was checked.
func (c Checks) Tree(task schema.TaskID) string {
	return filepath.Join(c.Files(task), "tree")
}

// Comparison is the file in Files that says how the task's code last compared with that. It may be deleted.
func (c Checks) Comparison(task schema.TaskID) string {
	return filepath.Join(c.Files(task), "comparison")
}

// Lock is held while a task's checks run.
func (c Checks) Lock(task schema.TaskID) string { return c.board.path("locks", string(task)+".checks") }

// ArrivalLock is held by the process that checks or lands a card which has arrived in a column.
func (c Checks) ArrivalLock(task schema.TaskID) string {
	return filepath.Join(c.board.Clone.Reactions(), string(task)+"-arrival.lock")
}
