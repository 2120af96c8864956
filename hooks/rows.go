package hooks

import (
	"context"
	"io"
)

// RunAutomation runs a row for a task now, whatever its guards say. The row is
// looked for in column, else in the card's own, else wherever its name is unique.
func (p *Project) RunAutomation(ctx context.Context, taskName, rowName, column string) (Run, error) {
	return p.rooms.Rows.RunByHand(ctx, taskName, rowName, column)
}

// RunShortcut runs a shortcut's command for a task, in its worktree if it has one.
func (p *Project) RunShortcut(ctx context.Context, name, taskName string, in io.Reader, out, errOut io.Writer) error {
	return p.rooms.Shortcuts.Run(ctx, name, taskName, in, out, errOut)
}
