package local

import (
	"kangentic/gitboard/home"
	"kangentic/gitboard/private"
	"kangentic/schema"
)

// Locks are the files by which this clone's processes keep out of each other's way.
// docs/architecture.md gives the order in which they are taken.
type Locks struct{ Home home.Board }

// Task makes the commands that start or stop a task's agent take turns.
// The board's own lock is no good for that: an init script can run for minutes.
func (l Locks) Task(id schema.TaskID) (unlock func(), err error) {
	return private.Lock(l.Home.Clone.TaskLock(id))
}

// TaskIsFree reports whether no command holds a task's lock just now.
func (l Locks) TaskIsFree(id schema.TaskID) bool {
	unlock, free, _ := private.TryLock(l.Home.Clone.TaskLock(id))
	if free {
		unlock()
	}
	return free
}

// RunStarting is held from opening a run until its session exists, so that no other command takes the run for dead.
func (l Locks) RunStarting(id schema.TaskID) (unlock func(), err error) {
	return private.Share(l.Home.Clone.StartLock(id))
}

// TryRunCheck keeps a run from starting while the caller checks whether it is dead. It fails if one is starting.
func (l Locks) TryRunCheck(id schema.TaskID) (unlock func(), locked bool, err error) {
	return private.TryLock(l.Home.Clone.StartLock(id))
}

// Advance is held by the process that moves the waiting cards on.
func (l Locks) Advance() (unlock func(), err error) { return private.Lock(l.Home.AdvanceLock()) }

// TryWorker is held by this clone's one worker.
func (l Locks) TryWorker() (unlock func(), locked bool, err error) {
	return private.TryLock(l.Home.WorkerLock())
}

// WorkerIsAlive reports whether a worker runs in this clone.
func (l Locks) WorkerIsAlive() bool {
	unlock, free, err := l.TryWorker()
	if free {
		unlock()
	}
	return !free && err == nil
}

// Arrival is held by the process that checks or lands a card which has arrived in a column.
func (l Locks) Arrival(id schema.TaskID) (unlock func(), err error) {
	return private.Lock(l.Home.Checks().ArrivalLock(id))
}

// Sending makes the commands that send a task's review take turns, so that each knows what the last has sent.
func (l Locks) Sending(id schema.TaskID) (unlock func(), err error) {
	return private.Lock(l.Home.Reviews().SendingLock(id))
}

// ArrivalIsAlive reports whether there is such a process.
func (l Locks) ArrivalIsAlive(id schema.TaskID) bool {
	unlock, free, _ := private.TryLock(l.Home.Checks().ArrivalLock(id)) // a new process would fail too
	if free {
		unlock()
	}
	return !free
}
