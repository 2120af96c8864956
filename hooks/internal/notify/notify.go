// Package notify carries what an operation says along the way to the front end that called it.
package notify

import "kangentic/schema"

// Lines receives one-line notices and warnings for the person.
type Lines func(string)

// Sink takes the notices of one room, and gives them that room's kind.
type Sink struct {
	receive func(schema.Notice)
	kind    schema.NoticeKind
}

// To returns a Sink that hands each notice to receive.
func To(receive func(schema.Notice)) Sink { return Sink{receive: receive, kind: schema.AboutTask} }

// ToLines returns a Sink for a caller that takes notices as text. With nil it drops them.
func ToLines(lines Lines) Sink {
	return To(func(notice schema.Notice) {
		if lines != nil {
			lines(notice.String())
		}
	})
}

// About returns the same Sink for notices of another kind.
func (s Sink) About(kind schema.NoticeKind) Sink {
	s.kind = kind
	return s
}

// Tell passes on a notice that already has its kind.
func (s Sink) Tell(notice schema.Notice) { s.receive(notice) }

// Infof says how an operation goes.
func (s Sink) Infof(format string, args ...any) { s.Tell(s.kind.Infof(format, args...)) }

// Notef tells of a side effect that the person may not expect.
func (s Sink) Notef(format string, args ...any) { s.Tell(s.kind.Notef(format, args...)) }

// Warnf tells of something that went wrong, while the operation goes on.
func (s Sink) Warnf(format string, args ...any) { s.Tell(s.kind.Warnf(format, args...)) }

// Warn is for a failure that leaves the command's own work whole. It ignores nil.
func (s Sink) Warn(err error) {
	if err != nil {
		s.Tell(schema.WarningOf(err))
	}
}
