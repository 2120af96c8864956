package tui

import (
	tea "charm.land/bubbletea/v2"
	"charm.land/huh/v2"

	"kangentic/cmd/internal/tui/jobs"
	"kangentic/cmd/internal/tui/keys"
	"kangentic/hooks"
)

func (b *boardScreen) verifyKey() keys.Binding {
	selected := b.cursor.Card()
	hasFailed := selected != nil && selected.Needs(hooks.AttentionChecks)
	return b.onCards("V", b.verify).Help("run the checks").InBarIf(hasFailed, "checks")
}

// verify runs the checks. For one card that has failed them, it first asks what to do about that.
func (b *boardScreen) verify(cards []*hooks.Card) tea.Cmd {
	if len(cards) == 1 && cards[0].Work.Checks.Is(hooks.ChecksFailed) {
		return b.askAboutFailure(cards[0])
	}
	var started []tea.Cmd
	for _, card := range cards {
		started = append(started, b.queue.Start(jobs.Verify(card)))
	}
	return tea.Batch(started...)
}

func (b *boardScreen) askAboutFailure(card *hooks.Card) tea.Cmd {
	const (
		again = "Run them again"
		read  = "Read the output"
		fix   = "Give the output to the agent"
	)
	var choice string
	fields := []huh.Field{huh.NewSelect[string]().Options(huh.NewOptions(again, read, fix)...).Value(&choice)}
	return b.actions.openForm("The checks of "+card.ShortID+" have failed", fields, func() tea.Cmd {
		switch choice {
		case read:
			b.pane.OpenChecks()
			return nil
		case fix:
			return b.queue.Start(jobs.FixChecks(card))
		}
		return b.queue.Start(jobs.Verify(card))
	})
}

// approve lands a card that is offered for landing as M would, but without asking again.
func (b *boardScreen) approve(card *hooks.Card) tea.Cmd {
	if !card.IsOffered() {
		return b.queue.Start(jobs.Approve(card))
	}
	if b.actions.offerToStop([]*hooks.Card{card}) {
		return nil
	}
	return b.actions.startLanding(jobs.Landing{Tasks: []string{string(card.ID)}})
}
