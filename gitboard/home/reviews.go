package home

import (
	"path/filepath"

	"kangentic/schema"
)

// Reviews is where a clone keeps how far the person's reviews have got.
type Reviews struct{ board Board }

// Reviews returns that part of the board's state.
func (b Board) Reviews() Reviews { return Reviews{board: b} }

// Viewed lists the files of a task's diff that the person has marked as read.
func (r Reviews) Viewed(task schema.TaskID) string {
	return r.board.path("viewed", string(task)+".json")
}

// ViewedLock guards every Viewed.
func (r Reviews) ViewedLock() string { return r.board.path("viewed.lock") }

// SentComments lists the line comments that a task's agent has been given in this clone. It holds only ids.
func (r Reviews) SentComments(task schema.TaskID) string {
	return r.board.path("sent", string(task)+".jsonl")
}

// SendingLock is held while a task's review is being sent.
func (r Reviews) SendingLock(task schema.TaskID) string {
	return filepath.Join(r.board.Clone.Reactions(), string(task)+"-sending.lock")
}

// Sent is the folder of all tasks' SentComments.
func (r Reviews) Sent() string { return r.board.path("sent") }
