// Package queue limits how many sessions run at once, across processes and with no daemon.
//
// Each session holds a ticket: a file that it keeps locked, and replaces to
// change. So a ticket's lock comes free when it changes, is given up or its
// holder dies, and blocking on that lock is all the waiting there is.
package queue

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// ErrFull says that as many sessions are running as the limit allows.
var ErrFull = errors.New("no more sessions may run")

// Limits says how many sessions may run at once. A limit of zero is no limit.
type Limits struct {
	// Dir is a folder that all projects share. If it is empty, nothing is limited.
	Dir      string
	Sessions int
	// Column names the session's column, uniquely across projects.
	Column         string
	ColumnSessions int
	// Reject refuses a session past Sessions, instead of queueing it.
	Reject bool
	// DisplaceIdle lets a waiting session take the place of an idle one, which is suspended.
	DisplaceIdle bool
}

type stage string

const (
	waiting stage = "waiting"
	// launching holds the next in line back, so that agents start in order when several slots come free.
	launching stage = "launching"
	running   stage = "running"
)

type ticket struct {
	Owner  string
	Number int
	Stage  stage
	Limits Limits
	// Reserved marks a copy, which keeps the owner's place between two of its sessions.
	Reserved bool
	Offer    Offer `json:",omitzero"`

	path string
}

// line is the living tickets, by number.
type line []ticket

func (l line) without(owner string) line {
	return slices.DeleteFunc(slices.Clone(l), func(t ticket) bool { return t.Owner == owner })
}

func (l line) admitted() line {
	return slices.DeleteFunc(slices.Clone(l), func(t ticket) bool { return t.Stage == waiting })
}

func (l line) find(owner string) (ticket, bool) {
	if i := slices.IndexFunc(l, func(t ticket) bool { return t.Owner == owner }); i >= 0 {
		return l[i], true
	}
	return ticket{}, false
}

func (l line) nextNumber() int {
	if len(l) == 0 {
		return 1
	}
	return l[len(l)-1].Number + 1
}

func (l line) full(limits Limits) bool { return limits.Sessions > 0 && len(l) >= limits.Sessions }

func (l line) columnFull(limits Limits) bool {
	others := 0
	for _, t := range l {
		if t.Limits.Column == limits.Column {
			others++
		}
	}
	return limits.ColumnSessions > 0 && others >= limits.ColumnSessions
}

// settled returns who will run once every waiting ticket that fits has gone
// in, and whether one is left that waits for a slot and so holds up the rest.
func (l line) settled() (admitted line, blocked bool) {
	admitted = l.admitted()
	for _, t := range l {
		if t.Stage != waiting || admitted.columnFull(t.Limits) {
			continue
		}
		if admitted.full(t.Limits) {
			return admitted, true
		}
		admitted = append(admitted, t)
	}
	return admitted, false
}

// newTicket returns the ticket of one who joins the line, and the reason why it must wait, if it must.
func (l line) newTicket(limits Limits, owner, predecessor string) (own ticket, reason string, err error) {
	own = ticket{Owner: owner, Number: l.nextNumber(), Stage: waiting, Limits: limits}
	others := l.without(predecessor)
	reservation, reserved := l.find(predecessor)
	if reserved && reservation.Stage != waiting {
		// It inherits a slot, so only its column can hold it back.
		if others.admitted().columnFull(limits) {
			return own, reasonColumn(limits), nil
		}
		own.Stage = running
		return own, "", nil
	}
	if reserved {
		own.Number = reservation.Number
	}

	admitted, blocked := others.settled()
	noRoom := blocked || admitted.full(limits)
	switch {
	case noRoom && limits.Reject && !reserved:
		err := fmt.Errorf("%w: %s; pause one, or raise agent.maxConcurrentSessions", ErrFull, reasonSessions(limits))
		return ticket{}, "", err
	case admitted.columnFull(limits):
		return own, reasonColumn(limits), nil
	case admitted.full(limits):
		return own, reasonSessions(limits), nil
	case blocked:
		return own, reasonEarlier, nil
	}
	own.Stage = running
	return own, "", nil
}

// obstacle says why a waiting ticket cannot go in, or is empty. That holds until one of causes changes.
func (l line) obstacle(own ticket) (reason string, causes line) {
	admitted := l.admitted()
	if admitted.columnFull(own.Limits) {
		return reasonColumn(own.Limits), admitted
	}
	ahead := slices.IndexFunc(l, func(t ticket) bool {
		return t.Stage == waiting && t.Number < own.Number && !admitted.columnFull(t.Limits)
	})
	switch {
	case admitted.full(own.Limits), slices.ContainsFunc(l, func(t ticket) bool { return t.Stage == launching }):
		return reasonSessions(own.Limits), admitted
	case ahead >= 0:
		return reasonEarlier, append(admitted, l[ahead])
	}
	return "", nil
}

const reasonEarlier = "earlier sessions are waiting"

func reasonColumn(limits Limits) string {
	return fmt.Sprintf("its column has reached its limit of agents (%d)", limits.ColumnSessions)
}

func reasonSessions(limits Limits) string {
	if limits.Sessions == 0 {
		return reasonEarlier
	}
	return fmt.Sprintf("the limit of sessions (%d) is reached", limits.Sessions)
}

// ordered sorts tickets, and leaves out a reservation whose original is still there.
func ordered(tickets line) line {
	all := slices.Clone(tickets)
	tickets = slices.DeleteFunc(tickets, func(t ticket) bool {
		return t.Reserved && slices.ContainsFunc(all, func(o ticket) bool { return o.Owner == t.Owner && !o.Reserved })
	})
	slices.SortFunc(tickets, func(a, b ticket) int { return cmp.Compare(a.Number, b.Number) })
	return tickets
}

// HasRoom reports whether one more session would be within limits.Sessions.
func HasRoom(limits Limits) (room bool, err error) {
	if limits.Dir == "" {
		return true, nil
	}
	err = folderOf(limits).withLine(func(l line) error {
		admitted, blocked := l.settled()
		room = !blocked && !admitted.full(limits)
		return nil
	})
	return room, err
}
