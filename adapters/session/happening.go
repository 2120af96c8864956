package session

import (
	"sync"
	"time"
)

// HappeningKind is something in a session that the rest of the program reacts to.
type HappeningKind string

// A supervisor announces these to Callbacks.Happened.
const (
	// TurnEnded says that the agent answered, with Record.LastMessage, and has no message left to answer.
	TurnEnded    HappeningKind = "turnEnded"
	PlanApproved HappeningKind = "planApproved"
	NeedsPerson  HappeningKind = "needsPerson" // once for each wait
	Failed       HappeningKind = "failed"      // the session, or one turn
	Delivered    HappeningKind = "delivered"   // an enqueued message
	Undelivered  HappeningKind = "undelivered"
	// CutShort says that a turn or the session has ended with no answer to come.
	// Only a session with a Run announces it.
	CutShort HappeningKind = "cutShort"
	Stale    HappeningKind = "stale" // it has been idle for Spec.StaleAfter
	// StartedOver says that the agent could not find the conversation to resume, and has the task's prompt again.
	StartedOver HappeningKind = "startedOver"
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

// A callbackQueue passes values to a callback, in order, and never makes the sender wait.
type callbackQueue[T any] struct {
	callback func(T) // nil drops the values
	worker   sync.WaitGroup

	mu      sync.Mutex
	backlog []T
	busy    bool // the worker is running
}

func (q *callbackQueue[T]) add(value T) {
	if q.callback == nil {
		return
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	q.backlog = append(q.backlog, value)
	if !q.busy {
		q.busy = true
		q.worker.Go(q.drain)
	}
}

// wait returns once the callback has had every value.
func (q *callbackQueue[T]) wait() { q.worker.Wait() }

// isBusy reports whether the callback has yet to finish with a value.
func (q *callbackQueue[T]) isBusy() bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.busy
}

func (q *callbackQueue[T]) drain() {
	for {
		q.mu.Lock()
		batch := q.backlog
		q.backlog = nil
		q.busy = len(batch) > 0
		q.mu.Unlock()
		if len(batch) == 0 {
			return
		}
		for _, value := range batch {
			q.callback(value)
		}
	}
}
