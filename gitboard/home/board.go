package home

import (
	"path/filepath"

	"kangentic/schema"
)

// Board is one board in one clone.
type Board struct {
	Clone Clone
}

// Dir is the folder that holds the board's state.
func (b Board) Dir() string { return b.Clone.Dir() }

func (b Board) path(names ...string) string {
	return filepath.Join(b.Dir(), filepath.Join(names...))
}

// Allowlist is the file that says which of an agent's commands need no person.
func (b Board) Allowlist() string { return b.path("allowlist.json") }

// AllowlistLock guards Allowlist and Releases.
func (b Board) AllowlistLock() string { return b.path("allowlist.json.lock") }

// Releases is the log of the commands that the allowlist has released.
func (b Board) Releases() string { return b.path("releases.jsonl") }

// Pending holds a file for each run, move and workflow that this clone has begun and not finished.
func (b Board) Pending() string { return b.path("debts") }

// AdvanceLock is held by the process that moves waiting cards on.
func (b Board) AdvanceLock() string { return filepath.Join(b.Clone.Reactions(), "advance.lock") }

// WorkerLock is held by this clone's worker.
func (b Board) WorkerLock() string { return b.path("work.lock") }

// Notifications is the person's inbox.
func (b Board) Notifications() string { return b.path("notifications.jsonl") }

// Mentioned lists the events that have already raised a notification.
func (b Board) Mentioned() string { return b.path("mentioned.jsonl") }

// DeleteRequests holds a file for each task that an agent asks to delete.
func (b Board) DeleteRequests() string { return b.path("requests") }

// Looks holds a file for each task whose agent's reply the person has looked at.
func (b Board) Looks() string { return b.path("looks") }

// Look is the file in Looks for one task.
func (b Board) Look(task schema.TaskID) string { return filepath.Join(b.Looks(), string(task)) }

// Shifts holds a file for each card that is in the middle of a move.
func (b Board) Shifts() string { return b.path("shifts") }

// TaskMemory is what the automations remember about a task.
func (b Board) TaskMemory(task schema.TaskID) string { return b.path("tasks", string(task)+".json") }

// Messages is the log of the messages to a task's agent.
func (b Board) Messages(task schema.TaskID) string { return b.path("messages", string(task)+".jsonl") }

// RunLog is the log of the automations.
func (b Board) RunLog() string { return b.path("runs", "log.jsonl") }

// RunLock is held while one run of an automation lasts.
func (b Board) RunLock(run string) string { return b.path("runs", filepath.Base(run)) }

// ScriptJob is the input of the script that runs for a task.
func (b Board) ScriptJob(task schema.TaskID) string { return b.path("scripts", string(task)+".json") }

// ColumnKey names one of the board's columns in the queue that all of a person's projects share.
func (b Board) ColumnKey(column schema.ColumnID) string { return b.Clone.GitDir + "#" + string(column) }

// PendingWork is the file in Pending for one kind of work on a task.
func (b Board) PendingWork(kind string, task schema.TaskID) string {
	return filepath.Join(b.Pending(), kind+"-"+string(task))
}

// DeleteRequest is the file in DeleteRequests for one task.
func (b Board) DeleteRequest(task schema.TaskID) string {
	return filepath.Join(b.DeleteRequests(), string(task)+".json")
}

// Shift is the file in Shifts for one task.
func (b Board) Shift(task schema.TaskID) string { return filepath.Join(b.Shifts(), string(task)) }
