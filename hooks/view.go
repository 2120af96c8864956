package hooks

import "kangentic/hooks/internal/view"

// LogEntry is one event, for people and programs to read.
type LogEntry = view.LogEntry

// Progress hears how far a long step has come. An empty step means that it is over.
type Progress = view.Progress

// Filter narrows a list of tasks. The zero Filter takes all but those in Done.
type Filter = view.Filter

// Attachment is a task's file. Path is empty if its content has not arrived.
type Attachment = view.Attachment

// Override is a value that someone replaced without having seen it.
type Override = view.Override

// Task is a card as every front end shows it: what the board says, and what this clone is doing about it.
type Task = view.Task

// Stage is how a card stands in a pipeline. In an ordinary column it has none.
type Stage = view.Stage

// A card has one stage at most.
const (
	ReadyToRun = view.ReadyToRun
	InRun      = view.InRun
	IsBlocked  = view.IsBlocked
	AtGate     = view.AtGate
	Heading    = view.Heading
	Canceled   = view.Canceled
)

// Session is a task's latest session in this clone.
type Session = view.Session

// Wait is one thing that keeps a card from starting or moving on.
type Wait = view.Wait

// TaskWork is how a task's work stands to its base, as far as this clone can tell.
type TaskWork = view.Work

// Queue says what keeps a task's session queued.
type Queue = view.Queue

// PlaceHolder is a session that has a place which a queued one waits for.
type PlaceHolder = view.PlaceHolder

// ColumnLimit is the Limit of a Queue whose column is full.
const ColumnLimit = view.ColumnLimit

// TaskConflict is another open task, whose work cannot be merged with a task's own.
type TaskConflict = view.TaskConflict
