package session

import (
	"context"
	"errors"
	"fmt"
	"time"

	"kangentic/adapters/history"
	"kangentic/schema"
)

const continuationPrompt = "The last turn stopped because the model was at capacity. Continue the task. " +
	"Some steps may already be done, so check the current state before you repeat any."

// CancelRetry stops a task's countdown to a retry, and reports whether there was one.
func (s *Store) CancelRetry(ctx context.Context, task schema.TaskID) (bool, error) {
	answer, err := s.supervisors.call(ctx, task, request{Op: opCancelRetry}, nil)
	return answer.Done, err
}

func (spec Spec) retryWaits() []time.Duration {
	if spec.RetryWaits != nil {
		return spec.RetryWaits
	}
	return []time.Duration{15 * time.Second, 30 * time.Second, time.Minute, 2 * time.Minute, 4 * time.Minute}
}

// A retrier has the agent go on after a turn that an overloaded model cut short.
// The supervisor's lock guards it, and only cancelForPerson takes that lock itself.
type retrier struct {
	sv       *supervisor
	attempts int         // since the last prompt that was not one of them
	timer    *time.Timer // nil unless it is counting down
	due      time.Time
	withdraw context.CancelFunc // takes back a continuation that is not typed yet
}

func (r *retrier) isCountingDown() bool { return r.timer != nil }

func (r *retrier) reason() string {
	return fmt.Sprintf("the model is at capacity; retry %d of %d is due", r.attempts, len(r.sv.spec.retryWaits()))
}

// schedule starts the countdown, if this failure is to be retried.
func (r *retrier) schedule(failure history.Failure) (scheduled bool) {
	sv := r.sv
	if !sv.caps.CapacityRetry || failure.Kind != history.Overloaded {
		return false
	}
	waits := sv.spec.retryWaits()
	if r.attempts >= len(waits) || sv.inbox.holds(sent) {
		return false
	}
	wait := waits[r.attempts]
	r.attempts++
	ctx, withdraw := context.WithCancel(context.Background())
	r.due = now().Add(wait)
	r.withdraw = withdraw
	r.timer = time.AfterFunc(wait, func() {
		sv.mu.Lock()
		defer sv.mu.Unlock()
		r.postContinuation(ctx.Done())
	})
	return true
}

func (r *retrier) postContinuation(withdrawn <-chan struct{}) {
	sv := r.sv
	if closed(withdrawn) || sv.ending != nil {
		return
	}
	r.timer = nil
	sv.inbox.post(message{text: continuationPrompt, origin: continuation, abandoned: withdrawn}, func(err error) {
		if err == nil || errors.Is(err, errWithdrawn) || errors.Is(err, ErrNotLive) {
			return
		}
		sv.republish()
		sv.announce(Happening{Kind: Failed, Problem: "the retry failed: " + err.Error()})
	})
	sv.republish()
}

// cancel reports whether a countdown was running.
func (r *retrier) cancel() bool {
	if r.withdraw != nil {
		r.withdraw()
	}
	if r.timer == nil {
		return false
	}
	r.timer.Stop()
	r.timer = nil
	return true
}

// reset is for a new prompt, which gets all the attempts again.
func (r *retrier) reset() {
	r.cancel()
	r.attempts = 0
}

// cancelForPerson is cancel that takes the lock, and shows the change at once.
func (r *retrier) cancelForPerson() bool {
	r.sv.mu.Lock()
	defer r.sv.mu.Unlock()
	if !r.cancel() {
		return false
	}
	r.sv.republish()
	return true
}
