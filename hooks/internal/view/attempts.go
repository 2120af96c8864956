package view

import (
	"kangentic/gitboard"
	"kangentic/schema"
)

// Attempts is a task's part in a set of attempts: it is one of them, or the task that they try.
type Attempts struct {
	// Of is the task that this one tries. It is empty for that task itself.
	Of        schema.TaskID `json:"of,omitempty"`
	OfShortID string        `json:"ofShortId,omitempty"`
	// Count is the number of attempts in the set, retired ones included.
	Count int `json:"count"`
	// Picked is the attempt that stands for the task, if one does.
	Picked        schema.TaskID `json:"picked,omitempty"`
	PickedShortID string        `json:"pickedShortId,omitempty"`
	// State is that of this attempt.
	State AttemptState `json:"state,omitempty"`
}

// AttemptState says how an attempt stands among the others.
type AttemptState string

// An attempt that was cancelled in any way is retired.
const (
	AttemptOpen    AttemptState = "open"
	AttemptPicked  AttemptState = "picked"
	AttemptRetired AttemptState = "retired"
)

// AttemptsOf returns nil for a card that is no attempt at a task on the board, and has none.
func AttemptsOf(b *gitboard.Board, card *gitboard.Card) *Attempts {
	if card.Attempts.IsZero() {
		return nil
	}
	var attempts Attempts
	original := *card
	if card.Attempts.Original != "" {
		original, _ = b.Card(card.Attempts.Original)
		if original.ID == "" || original.Deleted {
			return nil
		}
		attempts.Of = original.ID
		attempts.OfShortID = b.ShortID(original.ID)
	}
	attempts.Count = len(gitboard.AttemptsAt(b, &original))
	if attempts.Count == 0 {
		return nil
	}
	if picked, found := gitboard.PickedAttempt(b, &original); found {
		attempts.Picked = picked.ID
		attempts.PickedShortID = b.ShortID(picked.ID)
	}
	switch {
	case attempts.Of == "":
	case card.Canceled:
		attempts.State = AttemptRetired
	case card.ID == attempts.Picked:
		attempts.State = AttemptPicked
	default:
		attempts.State = AttemptOpen
	}
	return &attempts
}

// Badge is the part in a few words, for a card. It is empty if a is nil.
func (a *Attempts) Badge() string {
	switch {
	case a == nil:
		return ""
	case a.State == AttemptOpen:
		return "attempt at " + a.OfShortID
	case a.Of != "":
		return string(a.State) + " for " + a.OfShortID
	case a.Picked != "":
		return "picked " + a.PickedShortID
	}
	return gitboard.Count(a.Count, "attempt")
}
