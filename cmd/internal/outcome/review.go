package outcome

import (
	"fmt"

	"kangentic/gitboard"
	"kangentic/hooks"
)

// OfReview says what sending a review did.
func OfReview(sent hooks.SentReview) string {
	told := sent.Told
	switch {
	case told == nil && sent.Open == 0:
		return "Nothing to send: no thread is open."
	case told == nil:
		return "Nothing to send: the agent has all that is in the open threads."
	}
	said := fmt.Sprintf("Sent %s to %s.", gitboard.Count(len(sent.Threads), "thread"), told.Agent)
	if told.MovedFrom != "" {
		said += fmt.Sprintf(" The card went from %s back to %s.", told.MovedFrom, told.Column)
	}
	if told.Queued {
		said += " The agent waits for a place to run."
	}
	return said
}
