package session

import (
	"fmt"
	"os"
	"os/exec"
	"sync"
	"time"

	"kangentic/adapters/session/internal/proc"
)

// HappeningKind is something in a session that the rest of the program reacts to.
type HappeningKind string

// The kinds of happening.
const (
	// TurnEnded says that the agent answered, with Record.LastMessage, and has no message left to answer.
	TurnEnded    HappeningKind = "turnEnded"
	PlanApproved HappeningKind = "planApproved"
	NeedsPerson  HappeningKind = "needsPerson" // once for each wait
	Failed       HappeningKind = "failed"      // the session, or one turn
	Delivered    HappeningKind = "delivered"   // an enqueued message
	Undelivered  HappeningKind = "undelivered"
	// CutShort says that a turn or the session has ended with no answer to come. Only a session with a Run announces it.
	CutShort HappeningKind = "cutShort"
	Stale    HappeningKind = "stale" // it has been idle for Spec.StaleAfter
)

// Happening is one call of Callbacks.Happened.
type Happening struct {
	Kind   HappeningKind `json:"kind"`
	Record Record        `json:"record"`
	// TurnBegan is when the turn's latest prompt was submitted, or its plan approved.
	TurnBegan time.Time `json:"turnBegan,omitzero"`
	Message   MessageID `json:"message,omitempty"`
	// Problem is the cause of Failed, Undelivered and NeedsPerson.
	Problem string `json:"problem,omitempty"`
	// Unsent says that the session ended before it took an Undelivered message.
	Unsent bool `json:"unsent,omitempty"`
}

// announce needs the lock held.
func (sv *supervisor) announce(h Happening) {
	h.Record = sv.state.Record
	h.TurnBegan = sv.tracker.turnBegan.UTC()
	sv.happenings.add(h)
}

// A relay passes values to a callback, in order, and never makes the sender wait.
type relay[T any] struct {
	mu      sync.Mutex
	to      func(T)
	backlog []T
	busy    bool
	idle    sync.WaitGroup
}

func (r *relay[T]) add(value T) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.to == nil {
		return
	}
	r.backlog = append(r.backlog, value)
	if !r.busy {
		r.busy = true
		r.idle.Go(r.drain)
	}
}

func (r *relay[T]) drain() {
	for {
		r.mu.Lock()
		batch := r.backlog
		to := r.to
		r.backlog = nil
		r.busy = len(batch) > 0
		r.mu.Unlock()
		if len(batch) == 0 {
			return
		}
		for _, value := range batch {
			to(value)
		}
	}
}

// envDetached marks a process that belongs to no session, although a supervisor is its parent.
const envDetached = "KANGENTIC_DETACHED"

// Detach starts this program with args, as a process that the end of no session ends or waits for.
func Detach(args ...string) error {
	executable, err := os.Executable()
	if err == nil {
		cmd := exec.Command(executable, args...)
		cmd.Env = append(cleanEnvironment(), envDetached+"=1")
		if info, err := os.Stderr.Stat(); err == nil && info.Mode().IsRegular() {
			cmd.Stderr = os.Stderr // a pipe would keep its reader waiting
		}
		err = proc.StartIndependent(cmd)
	}
	if err != nil {
		return fmt.Errorf("start a background process: %w", err)
	}
	return nil
}
