package schema

import "time"

const (
	// clockSlack is how far At may be from the author's clock and still pass for the event's time.
	clockSlack = time.Minute
	// futureSlack is how far another machine's clock may be ahead before its events count as postdated.
	futureSlack = time.Hour
)

// Date sets the time of an event that is made now, and that must be folded after the time cause.
func (e *Event) Date(now, cause time.Time) {
	e.At = now
	e.Clock = ""
	if !cause.Before(now) {
		e.At = cause.Add(time.Millisecond)
	}
	if e.At.Sub(now) > clockSlack {
		e.Clock = now.UTC().Format(timeFormat)
	}
}

// When is the time at which the event was made. At orders a task's events, so it is later than that if one of the
// task's earlier events is dated in the future.
func (e *Event) When() time.Time {
	if e.Clock == "" {
		return e.At
	}
	clock, err := time.Parse(time.RFC3339, e.Clock)
	if err != nil || clock.After(e.At) {
		return e.At
	}
	return clock.UTC().Truncate(time.Millisecond)
}

// IsPostdated reports whether the event claims a time that is still to come.
func (e *Event) IsPostdated(now time.Time) bool { return e.When().Sub(now) > futureSlack }

// PostdatedFinding is the warning for a change file that has an event of the time when, which is still to come.
func PostdatedFinding(path ChangePath, when time.Time) Finding {
	cause := "it has a change dated " + when.UTC().Format("2006-01-02 15:04 UTC") + ", which is in the future; " +
		"have its author check their clock, and check yours. Changes that are made after it has arrived still win over it"
	return Finding{Severity: SeverityWarning, File: string(path), Cause: cause}
}
