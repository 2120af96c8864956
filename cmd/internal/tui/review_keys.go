package tui

import (
	"kangentic/cmd/internal/tui/card"
	"kangentic/cmd/internal/tui/jobs"
	"kangentic/cmd/internal/tui/keys"
	"kangentic/hooks"
	"kangentic/schema"
)

func (b *boardScreen) sendReviewKey() keys.Binding {
	selected := b.cursor.Card()
	canSend := selected != nil && selected.UnsentThreads > 0 && !isFinished(selected)
	send := func(c *hooks.Card) jobs.Job { return jobs.SendReview(c.ID, hooks.DiffSpan{}) }
	return b.jobOnCard("s", send).Help("send the review").InBarIf(canSend, "send review")
}

// isFinished reports whether a review would have to reopen the card.
func isFinished(c *hooks.Card) bool {
	return c.Done || c.Work.State == schema.WorkLanded && !card.IsLive(c)
}
