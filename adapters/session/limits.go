package session

import (
	"context"
	"log"
	"sync"
	"time"

	"kangentic/adapters/session/internal/queue"
	"kangentic/schema"
)

// reservationLifetime bounds how long a caller that lives on, and never starts the next session, holds a slot.
const reservationLifetime = time.Minute

// Limits says how many sessions may run at once, across all projects and in one column.
type Limits = queue.Limits

// ErrFull is why Start refuses a session when Limits.Reject is set.
var ErrFull = queue.ErrFull

// HasRoom reports whether one more session would be within limits.Sessions.
func HasRoom(limits Limits) (bool, error) { return queue.HasRoom(limits) }

// EnterColumn counts a task's session in the column of limits. If that is full,
// and the session is not queued, nothing changes and admitted is false.
func (s *Store) EnterColumn(ctx context.Context, task schema.TaskID, limits Limits) (admitted bool, err error) {
	answer, err := s.supervisors.call(ctx, task, request{Op: opEnterColumn, Limits: limits}, nil)
	return answer.Done, err
}

// reservations are the slots that Stop holds for Start.
type reservations struct {
	places sync.Map // a *queue.Place for each task
}

// hold keeps the slot of a task's session for the task's next one.
func (r *reservations) hold(task schema.TaskID, session saved) error {
	place, err := queue.Reserve(session.Queue, session.StartID)
	r.drop(task) // only now, so that the slot is never free in between
	if err != nil {
		return err
	}
	r.places.Store(task, place)
	time.AfterFunc(reservationLifetime, place.Leave)
	return nil
}

func (r *reservations) drop(task schema.TaskID) {
	if place, ok := r.places.LoadAndDelete(task); ok {
		place.(*queue.Place).Leave()
	}
}

// showQueued puts the session on record as waiting for a slot.
func (sv *supervisor) showQueued(reason string) error {
	sv.mu.Lock()
	defer sv.mu.Unlock()
	sv.tracker.set(schema.SessionQueued, reason)
	return sv.publish(sv.state.Record)
}

// leaveQueue launches the agent when its turn comes. It returns false if the session ends first.
func (sv *supervisor) leaveQueue(ctx context.Context) bool {
	for {
		launched, err := sv.launchIfAdmitted()
		if err != nil {
			sv.end(failure(err.Error()))
			return false
		}
		if launched {
			return true
		}
		if err := sv.takeUpOffer(ctx); err != nil {
			log.Print("ask an idle session for its place: ", err)
		}
		select {
		case <-sv.claim.place.Changed():
		case <-ctx.Done():
			sv.end(interruption(reasonSignalled))
		case <-sv.stopping:
		}
		if closed(sv.stopping) {
			return false
		}
	}
}

func (sv *supervisor) launchIfAdmitted() (launched bool, err error) {
	whyQueued, err := sv.claim.place.Advance()
	if err != nil {
		return false, err
	}
	if whyQueued != "" {
		return false, sv.showQueued(whyQueued)
	}
	if err := sv.launch(sv.record().Conversation); err != nil {
		return false, err
	}
	sv.changes.add(sv.record())
	if err := sv.claim.place.Launched(); err != nil {
		log.Print(err)
	}
	return true, nil
}
