package session

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"kangentic/adapters/history"
	"kangentic/schema"
)

const continuationPrompt = "The last turn stopped because the model was at capacity. Continue the task. " +
	"Some steps may already be done, so check the current state before you repeat any."

// retry is the recovery from an overloaded model. It is guarded by the supervisor's lock.
type retry struct {
	attempts int // since the last prompt that was not one of them
	timer    *time.Timer
	at       time.Time
	withdraw context.CancelFunc // takes back a continuation that is not typed yet
}

// CancelRetry stops a task's countdown to a retry, and reports whether there was one.
func (s *Store) CancelRetry(ctx context.Context, task schema.TaskID) (bool, error) {
	answer, err := s.call(ctx, task, request{Op: opCancelRetry}, nil)
	return answer.Done, err
}

func (spec Spec) retryWaits() []time.Duration {
	if spec.RetryWaits != nil {
		return spec.RetryWaits
	}
	return []time.Duration{15 * time.Second, 30 * time.Second, time.Minute, 2 * time.Minute, 4 * time.Minute}
}

// scheduleRetry, with the lock held, starts the countdown if this failure has one.
func (sv *supervisor) scheduleRetry(failure history.Failure) (scheduled bool) {
	waits := sv.spec.retryWaits()
	r := &sv.retry
	if !sv.caps.CapacityRetry || failure.Kind != history.Overloaded || r.attempts >= len(waits) || sv.pending[sent] > 0 {
		return false
	}
	wait := waits[r.attempts]
	r.attempts++
	ctx, withdraw := context.WithCancel(context.Background())
	r.at = now().Add(wait)
	r.withdraw = withdraw
	r.timer = time.AfterFunc(wait, func() {
		sv.mu.Lock()
		defer sv.mu.Unlock()
		if ctx.Err() != nil || sv.ending != nil {
			return
		}
		r.timer = nil
		sv.post(message{text: continuationPrompt, origin: continuation, abandoned: ctx.Done()}, func(err error) {
			if err != nil && !errors.Is(err, errWithdrawn) && !errors.Is(err, ErrNotLive) {
				sv.republish()
				sv.announce(Happening{Kind: Failed, Problem: "the retry failed: " + err.Error()})
			}
		})
		sv.republish()
	})
	return true
}

func (sv *supervisor) retryReason() string {
	return fmt.Sprintf("the model is at capacity; retry %d of %d is due", sv.retry.attempts, len(sv.spec.retryWaits()))
}

// cancelRetry needs the lock held. It reports whether a countdown was running.
func (sv *supervisor) cancelRetry() (cancelled bool) {
	r := &sv.retry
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

// dropRetry cancels a retry for a person.
func (sv *supervisor) dropRetry() (cancelled bool) {
	sv.mu.Lock()
	defer sv.mu.Unlock()
	cancelled = sv.cancelRetry()
	if cancelled {
		sv.republish()
	}
	return cancelled
}

// isTyping tells keys from what a terminal sends when it gains the focus or the mouse moves.
func isTyping(keys []byte) bool {
	rest := strings.NewReplacer("\x1b[I", "", "\x1b[O", "").Replace(string(keys))
	return rest != "" && !strings.HasPrefix(rest, "\x1b[<")
}
