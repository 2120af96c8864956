package hooks

import (
	"context"

	"kangentic/hooks/internal/update"
)

// UpdateOptions says how tasks are updated.
type UpdateOptions = update.Options

// UpdateRequest names the tasks to update.
type UpdateRequest = update.Request

// BranchUpdate is what became of one task's branch.
type BranchUpdate = update.BranchUpdate

// UpdateOutcome says how the update of one task went.
type UpdateOutcome = update.Outcome

// The values of UpdateOutcome.
const (
	UpdateDone    = update.Updated
	UpdateCurrent = update.Current
	UpdateSkipped = update.Skipped
	UpdateBusy    = update.Busy
	UpdateStopped = update.Stopped
	UpdateFailed  = update.Failed
)

// Updates brings bases into tasks' branches.
type Updates struct{ room *update.Service }

// Updates returns the operations that update tasks' branches.
func (p *Project) Updates() Updates { return Updates{room: p.rooms.Updates} }

// Task updates one task. An obstacle, such as a conflict, is an outcome and no error.
func (u Updates) Task(ctx context.Context, name string, options UpdateOptions) (BranchUpdate, error) {
	return u.room.Task(ctx, name, options)
}

// Several updates tasks one after another, and goes on past one that fails.
func (u Updates) Several(ctx context.Context, request UpdateRequest) ([]BranchUpdate, error) {
	return u.room.Several(ctx, request)
}
