package hooks

import (
	"context"

	"kangentic/hooks/internal/attempts"
	"kangentic/hooks/internal/view"
)

// NewAttempts says who is to try a task.
type NewAttempts = attempts.NewAttempts

// Comparison sets a task's attempts side by side, oldest first.
type Comparison = attempts.Comparison

// ComparedAttempt is one attempt's figures. Each is nil if this clone does not know it.
type ComparedAttempt = attempts.ComparedAttempt

// PickedAttempt is what a pick came to.
type PickedAttempt = attempts.PickedAttempt

// These are the states of an attempt.
const (
	AttemptOpen    = view.AttemptOpen
	AttemptPicked  = view.AttemptPicked
	AttemptRetired = view.AttemptRetired
)

// Attempts holds the operations by which several agents try one task.
type Attempts struct{ room *attempts.Service }

// Attempts returns the operations by which several agents try one task.
func (p *Project) Attempts() Attempts { return Attempts{room: p.rooms.Attempts} }

// Start adds a card for each attempt, and starts its agent. If one cannot start, all are taken back.
func (a Attempts) Start(ctx context.Context, request NewAttempts) ([]Moved, error) {
	return a.room.Start(ctx, request)
}

// Compare takes the name of a task, or of one of its attempts. It runs no check.
func (a Attempts) Compare(ctx context.Context, name string) (Comparison, error) {
	return a.room.Compare(ctx, name)
}

// Verify is Compare, after running the checks that have no result. progress gets an attempt's short id, and may be nil.
func (a Attempts) Verify(ctx context.Context, name string, progress func(string, CheckProgress)) (Comparison, error) {
	return a.room.Verify(ctx, name, progress)
}

// Pick keeps an attempt, and retires the others at its task. Their work stays in git.
func (a Attempts) Pick(ctx context.Context, name string) (PickedAttempt, error) {
	return a.room.Pick(ctx, name)
}
