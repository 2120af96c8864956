package hooks

import (
	"context"

	"kangentic/hooks/internal/edit"
)

// Edit is a change to a task. A nil field stays as it is.
type Edit = edit.Edit

// Reorder puts cards at the top of their column, in the order given.
func (p *Project) Reorder(ctx context.Context, columnName string, names []string) error {
	return p.rooms.Edit.Reorder(ctx, columnName, names)
}

// Edit changes a task's fields, and reports whether anything differed.
func (p *Project) Edit(ctx context.Context, name string, edit Edit) (task Task, changed bool, err error) {
	return p.rooms.Edit.Edit(ctx, name, edit)
}

// Restore brings back a deleted task. It starts no agent.
func (p *Project) Restore(ctx context.Context, name string) (Task, error) {
	return p.rooms.Edit.Restore(ctx, name)
}
