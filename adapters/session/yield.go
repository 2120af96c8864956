package session

import (
	"context"
	"log"
	"net"
	"time"

	"kangentic/schema"
)

const (
	// restAfterTurn leaves time for what a turn's end sets off to begin.
	restAfterTurn = 2 * time.Second
	// restAfterResume leaves time for whoever resumed the session to use it.
	restAfterResume = 30 * time.Second

	reasonYielded = "it was idle, and gave its place to a queued session"
)

// A yielder offers an idle session's place to the queue, and suspends the session if a queued one takes that up.
// The supervisor's lock guards it.
type yielder struct {
	sv *supervisor
	// inUse is Callbacks.InUse.
	inUse func(Record) bool

	attached int         // how many people are at its terminal
	timer    *time.Timer // runs until the offer is made
	offered  bool
}

// losesNothing reports whether a later resume would find the session just as it is.
func (y *yielder) losesNothing() bool {
	sv := y.sv
	record := &sv.state.Record
	canResume := sv.caps.Resume && record.Conversation != "" && record.Run == ""
	hasAnswered := !record.LastTurn.lacksAnswer() && !sv.tracker.answered
	atRest := record.State == schema.SessionIdle && sv.inbox.isEmpty() && y.attached == 0
	return canResume && hasAnswered && atRest && sv.ending == nil
}

// reconsider is called whenever losesNothing may have changed.
func (y *yielder) reconsider() {
	switch {
	case y.sv.claim.place == nil, y.sv.ending != nil:
		// An offer stands while the session ends, or the queue would turn to a second one.
	case !y.losesNothing():
		y.withdraw()
	case y.timer == nil && !y.offered:
		y.offerSoon()
	}
}

func (y *yielder) withdraw() {
	if y.timer != nil {
		y.timer.Stop()
		y.timer = nil
	}
	if y.offered {
		y.offered = false
		y.tellQueue("")
	}
}

func (y *yielder) tellQueue(socket string) {
	if err := y.sv.claim.place.Offer(socket); err != nil {
		log.Print(err)
	}
}

func (y *yielder) offerSoon() {
	sv := y.sv
	rest := restAfterTurn
	if sv.tracker.turn == "" {
		rest = restAfterResume
	}
	var timer *time.Timer
	timer = time.AfterFunc(rest, func() {
		sv.mu.Lock()
		defer sv.mu.Unlock()
		if y.timer != timer {
			return // it was stopped too late
		}
		y.timer = nil
		y.offered = y.losesNothing()
		if y.offered {
			y.tellQueue(sv.state.Socket)
		}
	})
	y.timer = timer
}

// countAttached adds people to those at the terminal, or with a negative number takes them off. It takes the lock.
func (y *yielder) countAttached(people int) {
	y.sv.mu.Lock()
	defer y.sv.mu.Unlock()
	y.attached += people
	y.reconsider()
}

// yield suspends the session, if it is the start that made the offer and is still at rest. It takes the lock.
// A refusal takes the offer back for a while, which sends the queued session to the next.
func (y *yielder) yield(startID string) {
	sv := y.sv
	asked := sv.record()
	inUse := sv.happenings.isBusy() || (y.inUse != nil && y.inUse(asked))

	sv.mu.Lock()
	defer sv.mu.Unlock()
	if startID != sv.state.StartID || !y.offered || sv.ending != nil {
		return
	}
	sv.review()
	unchanged := y.losesNothing() && sv.state.Since.Equal(asked.Since)
	if inUse || !unchanged {
		y.withdraw()
		y.reconsider()
		return
	}
	sv.endLocked(ending{state: schema.SessionSuspended, reason: reasonYielded, cause: CauseYielded})
}

// takeUpOffer asks an idle session for its place. Whatever that decides changes its ticket, which wakes this one.
func (sv *supervisor) takeUpOffer(ctx context.Context) error {
	offer, found, err := sv.claim.place.UsefulOffer()
	if !found {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, lastReplyTimeout)
	defer cancel()
	socket, err := new(net.Dialer).DialContext(ctx, "unix", offer.Socket)
	if err != nil {
		return err
	}
	holder := client{conn: newConnection(socket.(*net.UnixConn))}
	defer holder.close()
	_, err = holder.call(ctx, request{Op: opYield, Text: offer.Owner}, nil)
	return err
}
