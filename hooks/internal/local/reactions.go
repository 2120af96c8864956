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
	return r.DrainWhenReady(func(take Take) error {
		event, err := take()
		if err != nil {
			return err
		}
		return handle(event)
	})
}

// Take removes an event from its queue. That comes before handling it: after a crash, a script is better left out
// than run twice.
type Take func() (session.Happening, error)

// DrainWhenReady is Drain for a handler that takes each event itself. If it returns without doing so, that event and
// those after it stay queued, and are noted as pending.
func (r Reactions) DrainWhenReady(handle func(Take) error) error {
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
		if !isQueuedEvent(file) {
			continue
		}
		taken := false
		failures = append(failures, handle(func() (session.Happening, error) {
			taken = true
			return takeEvent(filepath.Join(r.dir(), file.Name()))
		}))
		if !taken {
			failures = append(failures, r.notePending())
			break
		}
	}
	return errors.Join(failures...)
}

func (r Reactions) notePending() error {
	if _, err := os.Stat(r.dir()); err != nil {
		return err // the clone has been deleted or moved
	}
	return Pending{Home: r.Home}.Add(UnhandledTurn, r.Task)
}

func takeEvent(path string) (session.Happening, error) {
	var entry queuedEvent
	_, readErr := private.ReadJSON(path, &entry)
	removeErr := os.Remove(path)
	return entry.Event, errors.Join(readErr, removeErr)
}
