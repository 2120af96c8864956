package tui

import (
	"kangentic/cmd/internal/tui/jobs"
	"kangentic/cmd/internal/tui/keys"
)

// handKeys take the person into the selected card's worktree, and to its attempts.
func (b *boardScreen) handKeys() []keys.Binding {
	selected := b.cursor.Card()
	return []keys.Binding{
		b.jobOnCard("o", jobs.OpenInEditor).HelpAs("o t", "worktree: editor, shell"),
		b.jobOnCard("t", jobs.Shell),
		b.jobOnCard("O", jobs.ToggleDev).Help("dev server: start, stop"),
		b.onCard("T", b.actions.startAttempts).HelpAs("T C", "attempts: start, compare"),
		b.onCard("C", b.actions.compareAttempts).InBarIf(selected != nil && selected.Attempts != nil, "compare"),
	}
}
