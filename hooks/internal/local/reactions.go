package local

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"kangentic/adapters/selfcall"
	"kangentic/adapters/session"
	"kangentic/gitboard/home"
	"kangentic/gitboard/private"
	"kangentic/schema"
)

// Lane is a series of a task's session events that must be handled in order.
type Lane string

const (
	// TurnLane holds the ends of turns, which run automations.
	TurnLane Lane = "turns"
	// NoticeLane is apart, so that a long script does not hold back "the agent needs you".
	NoticeLane Lane = "notices"
)

// Reactions is the queue of session events in one lane of one task.
//
// A supervisor does not run automations itself: a row may stop that very session, and a supervisor must stay small.
// It adds the event to this queue, which starts a short-lived process to handle it.
type Reactions struct {
	Home   home.Board
	Task   schema.TaskID
	Lane   Lane
	Detach Detach
}

type queuedEvent struct {
	private.Versioned
	Event session.Happening `json:"happening"`
}

func (r Reactions) dir() string { return r.Home.Clone.ReactionQueue(r.Task, string(r.Lane)) }

func (r Reactions) lockPath() string { return r.dir() + ".lock" }

// Add queues an event, and starts a process to handle it.
func (r Reactions) Add(event session.Happening) error {
	name := fmt.Sprintf("%020d.json", time.Now().UnixNano())
	entry := queuedEvent{Versioned: private.Current(), Event: event}
	if err := private.WriteJSON(filepath.Join(r.dir(), name), entry); err != nil {
		return err
	}
	return r.startHandler()
}

func (r Reactions) startHandler() error {
	return r.Detach(selfcall.React{Board: r.Home, Task: r.Task, Lane: string(r.Lane)})
}

// Lock waits for the process that handles the queue, and keeps the next one from starting its work.
func (r Reactions) Lock() (unlock func(), err error) { return private.Lock(r.lockPath()) }

// Busy reports whether events are still to be handled. It starts a handler if the last has died.
func (r Reactions) Busy() (bool, error) {
	unlock, free, err := private.TryLock(r.lockPath())
	if !free {
		return true, err
	}
	defer unlock()
	files, _ := os.ReadDir(r.dir()) // there is no folder before the first
	if slices.ContainsFunc(files, isQueuedEvent) {
		return true, r.startHandler()
	}
	return false, nil
}

func isQueuedEvent(file os.DirEntry) bool { return strings.HasSuffix(file.Name(), ".json") }

// Drain hands each queued event to handle, in order, and goes on after a failure.
func (r Reactions) Drain(handle func(session.Happening) error) error {
	if _, err := os.Stat(r.dir()); err != nil {
		return err
	}
	unlock, err := r.Lock()
	if err != nil {
		return err
	}
	defer unlock()
	files, err := os.ReadDir(r.dir())
	failures := []error{err}
	for _, file := range files {
		if isQueuedEvent(file) {
			failures = append(failures, handleOnce(filepath.Join(r.dir(), file.Name()), handle))
		}
	}
	return errors.Join(failures...)
}

// handleOnce removes the event first: after a crash, a script is better left out than run twice.
func handleOnce(path string, handle func(session.Happening) error) error {
	var entry queuedEvent
	_, readErr := private.ReadJSON(path, &entry)
	removeErr := os.Remove(path)
	if err := errors.Join(readErr, removeErr); err != nil {
		return err
	}
	return handle(entry.Event)
}
