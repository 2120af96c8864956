package tui

import (
	"kangentic/cmd/internal/tui/jobs"
	"kangentic/cmd/internal/tui/keys"
)

// handKeys take the person into the selected card's worktree.
func (b *boardScreen) handKeys() []keys.Binding {
	return []keys.Binding{
		b.jobOnCard("o", jobs.OpenInEditor).HelpAs("o t", "worktree: editor, shell"),
		b.jobOnCard("t", jobs.Shell),
		b.jobOnCard("O", jobs.ToggleDev).Help("start or stop the dev server"),
	}
}
