package session

import (
	"log"
	"time"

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

func changeOf(record Record) Change {
	return Change{At: record.UpdatedAt, State: record.State, Reason: record.Reason}
}

// timeline writes down a live session's changes. The supervisor's lock guards it.
type timeline struct {
	files folder
	last  Change
}

// note adds the record's state to the timeline, and reports whether it differs from the last.
func (t *timeline) note(record Record) (changed bool) {
	change := changeOf(record)
	if change.State == t.last.State && change.Reason == t.last.Reason {
		return false
	}
	t.last = change
	if err := t.files.timelineFile(record.Task, record.ID).Append(change); err != nil {
		log.Print(err)
	}
	return true
}

// Timeline returns a session's changes, oldest first.
func (s *Store) Timeline(record Record) ([]Change, error) {
	changes, err := s.files.timelineFile(record.Task, record.ID).Read()
	// A supervisor that was killed did not write down its end.
	lacksEnd := len(changes) == 0 || changes[len(changes)-1].State.Live()
	if lacksEnd && !record.State.Live() {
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
