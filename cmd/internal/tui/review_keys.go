package tui

import (
	"kangentic/cmd/internal/tui/jobs"
	"kangentic/cmd/internal/tui/keys"
	"kangentic/hooks"
)

func (b *boardScreen) sendReviewKey() keys.Binding {
	selected := b.cursor.Card()
	hasNews := selected != nil && selected.UnsentThreads > 0
	send := func(c *hooks.Card) jobs.Job { return jobs.SendReview(c.ID, hooks.DiffSpan{}) }
	return b.jobOnCard("s", send).Help("send the review").InBarIf(hasNews, "send review")
}
