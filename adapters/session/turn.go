package session

import (
	"kangentic/adapters/history"
	"kangentic/schema"
)

// Turn says how a session's latest turn stands. It is empty before the first.
type Turn string

// A turn is open until it ends in one of the other ways.
const (
	TurnOpen Turn = "open"
	// TurnOver is a turn that the agent ended itself, with an answer or by falling silent.
	TurnOver Turn = "over"
	// TurnCut is a turn that was interrupted: by a key, a pause or a restart.
	TurnCut    Turn = "cut"
	TurnFailed Turn = "failed"
	// TurnLimited is a turn that failed at a usage or rate limit.
	TurnLimited Turn = "limited"
)

const reasonCutEarlier = "its last turn was interrupted, and has no answer"

func (t Turn) lacksAnswer() bool { return t == TurnCut || t == TurnFailed || t == TurnLimited }

func turnOfFailure(failure *history.Failure) Turn {
	if failure.Kind == history.UsageLimit {
		return TurnLimited
	}
	return TurnFailed
}

// followTurn puts on the record how the latest turn of this start stands. old is the record as last published.
func (r *Record) followTurn(turn Turn, old Record) {
	if turn == TurnOpen && old.LastTurn != TurnOpen {
		r.SaidEarlier = true
	}
	if r.LastMessage != old.LastMessage {
		r.SaidEarlier = false
	}
	if turn == "" {
		r.recallCutTurn()
		return
	}
	hasEnded := old.LastTurn != TurnOver || r.Turns != old.Turns
	if turn == TurnOver && hasEnded {
		r.RepliedAt = now()
		r.SaidEarlier = false
	}
	r.setTurn(turn)
}

// recallCutTurn keeps a resumed agent that is idle from passing for one that has answered.
func (r *Record) recallCutTurn() {
	if r.State == schema.SessionIdle && r.LastTurn == TurnCut {
		r.Cause = CauseUnanswered
		r.Reason = reasonCutEarlier
	}
}

// setTurn drops an earlier turn's reply when the latest has none, since a reader would take it for the answer.
func (r *Record) setTurn(turn Turn) {
	r.LastTurn = turn
	if turn.lacksAnswer() && r.SaidEarlier {
		r.LastMessage = ""
	}
}

// cutOpenTurn is for a session that a restart has stopped, or that is started again.
func (r *Record) cutOpenTurn() {
	if r.LastTurn == TurnOpen {
		r.setTurn(TurnCut)
	}
}

// inheritTurn takes over how the turn of an earlier start ended. To resume is to deal with a failure, and to
// pause is to deal with a reply. A run begins with a turn of its own.
func (r *Record) inheritTurn(earlier Record) {
	earlier.cutOpenTurn()
	r.LastMessage = earlier.LastMessage
	hasFailed := earlier.LastTurn == TurnFailed || earlier.LastTurn == TurnLimited
	pausedAtRest := earlier.Paused && earlier.LastTurn == TurnOver
	if hasFailed || pausedAtRest || r.Run != "" {
		return
	}
	r.LastTurn = earlier.LastTurn
	r.RepliedAt = earlier.RepliedAt
}

// standsAs reports whether Since stays the same between two records.
func (r *Record) standsAs(old Record) bool {
	sameState := r.State == old.State && r.needsPerson() == old.needsPerson()
	return sameState && r.Cause == old.Cause && r.RepliedAt.Equal(old.RepliedAt)
}

// inferTurn fills in what a build that keeps no Turn has left out.
func (r *Record) inferTurn() {
	r.Since = r.UpdatedAt
	switch {
	case r.State == schema.SessionRunning, r.needsPerson():
		r.LastTurn = TurnOpen
		r.SaidEarlier = true // it may have been
	case r.Cause == CauseUnanswered:
		r.LastTurn = TurnCut
	case r.State == schema.SessionIdle && r.Turns > 0:
		r.LastTurn = TurnOver
		r.RepliedAt = r.UpdatedAt
	}
}
