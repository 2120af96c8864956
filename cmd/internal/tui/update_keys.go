package tui

import (
	"strings"

	tea "charm.land/bubbletea/v2"

	"kangentic/cmd/internal/tui/dialog"
	"kangentic/cmd/internal/tui/jobs"
	"kangentic/cmd/internal/tui/keys"
	"kangentic/hooks"
	"kangentic/schema"
)

func (b *boardScreen) updateKey() keys.Binding {
	selected := b.cursor.Card()
	conflicts := selected != nil && (selected.Work.State == schema.WorkConflicted || selected.Work.State == schema.WorkMerging)
	return b.onCards("U", b.actions.update).Help("update from the base").InBarIf(conflicts, "update")
}

func (a *actions) update(cards []*hooks.Card) tea.Cmd {
	return a.queue.Start(jobs.Update(cards, a.offerFix))
}

// offerFix does not take the screen from a dialog that the person has opened meanwhile.
func (a *actions) offerFix(stopped []hooks.BranchUpdate) {
	var lines []string
	for _, update := range stopped {
		lines = append(lines, update.ShortID+" was not updated: "+update.Brief()+".")
	}
	if a.dialogs.IsOpen() {
		a.notice.Fail(strings.Join(lines, " ") + " Press U again to hand that to the agent.")
		return
	}
	text := strings.Join(lines, "\n") + "\n\nA card that has gone on comes back to the column where its agent works."
	a.dialogs.Open(dialog.NewQuestion("Have the agent resolve it?", text, "resolve", func() tea.Cmd {
		var started []tea.Cmd
		for _, update := range stopped {
			started = append(started, a.queue.Start(jobs.FixConflict(update)))
		}
		a.notice.Say("The update is concluded when the agent has answered.")
		return tea.Batch(started...)
	}))
}
