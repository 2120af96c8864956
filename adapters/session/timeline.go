package session

import (
	"log"
	"time"

	"kangentic/gitboard/private"
	"kangentic/schema"
)

// Change is a moment at which a session's state, or the reason for it, changed.
type Change struct {
	At     time.Time           `json:"at"`
	State  schema.SessionState `json:"state"`
	Reason string              `json:"reason,omitempty"`
}

// Interval is a time that a session spent in one state. The last has no end.
type Interval struct {
	State   schema.SessionState `json:"state"`
	From    time.Time           `json:"from"`
	To      time.Time           `json:"to,omitzero"`
	Seconds float64             `json:"seconds"`
}

func (s *Store) timeline(record Record) private.Lines[Change] {
	return private.Lines[Change](s.sessionPath(record.Task, record.ID, "timeline.jsonl"))
}

func changeOf(record Record) Change {
	return Change{At: record.UpdatedAt, State: record.State, Reason: record.Reason}
}

// noteChange needs the lock held.
func (sv *supervisor) noteChange(record Record) {
	if change := changeOf(record); change.State != sv.noted.State || change.Reason != sv.noted.Reason {
		sv.noted = change
		if err := sv.here.timeline(record).Append(change); err != nil {
			log.Print(err)
		}
		sv.watchForStaleness(change.State)
	}
}

func (sv *supervisor) watchForStaleness(state schema.SessionState) {
	if sv.staleTimer != nil {
		sv.staleTimer.Stop()
	}
	since := sv.noted
	if state == schema.SessionIdle && sv.spec.StaleAfter > 0 {
		sv.staleTimer = time.AfterFunc(sv.spec.StaleAfter, func() {
			sv.mu.Lock()
			defer sv.mu.Unlock()
			if sv.ending == nil && sv.noted == since {
				sv.announce(Happening{Kind: Stale})
			}
		})
	}
}

// Timeline returns a session's changes, oldest first.
func (s *Store) Timeline(record Record) ([]Change, error) {
	changes, err := s.timeline(record).Read()
	// A supervisor that was killed did not write down its end.
	if count := len(changes); !record.State.Live() && (count == 0 || changes[count-1].State.Live()) {
		changes = append(changes, changeOf(record))
	}
	return changes, err
}

// Intervals joins the changes that keep the state. A live session's last one counts up to now.
func Intervals(changes []Change, now time.Time) []Interval {
	intervals := []Interval{}
	for i, change := range changes {
		if i == 0 || change.State != changes[i-1].State {
			intervals = append(intervals, Interval{State: change.State, From: change.At})
		}
	}
	for i := range intervals {
		interval := &intervals[i]
		end := now
		if i+1 < len(intervals) {
			interval.To = intervals[i+1].From
			end = intervals[i+1].From
		} else if !interval.State.Live() {
			break
		}
		interval.Seconds = end.Sub(interval.From).Round(time.Millisecond).Seconds()
	}
	return intervals
}
