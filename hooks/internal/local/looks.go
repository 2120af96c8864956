package local

import (
	"time"

	"kangentic/gitboard/home"
	"kangentic/gitboard/private"
	"kangentic/schema"
)

// Looks remembers the last reply of each task's agent that the person has looked at. It names a reply by its time,
// and never compares that with a clock.
type Looks struct{ Home home.Board }

// Last returns the zero time if the person has looked at none.
func (l Looks) Last(id schema.TaskID) time.Time {
	text, _ := private.Read(l.Home.Look(id)) // what cannot be read only shows the reply as new again
	repliedAt, _ := time.Parse(time.RFC3339Nano, string(text))
	return repliedAt
}

// Note writes only what is new, since each write makes the live board read again.
func (l Looks) Note(id schema.TaskID, repliedAt time.Time) error {
	if l.Last(id).Equal(repliedAt) {
		return nil
	}
	return private.Write(l.Home.Look(id), []byte(repliedAt.Format(time.RFC3339Nano)))
}
