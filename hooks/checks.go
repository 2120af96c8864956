package hooks

import (
	"context"

	"kangentic/hooks/internal/author"
	"kangentic/hooks/internal/checks"
	"kangentic/hooks/internal/detached"
	"kangentic/hooks/internal/open"
	"kangentic/hooks/internal/view"
	"kangentic/schema"
)

// Checks is how a task's code stands with the team's checks, in this clone.
type Checks = view.Checks

// CheckResult is how one check ended.
type CheckResult = view.CheckResult

// CheckProgress tells a front end that a check begins, or has ended.
type CheckProgress = view.CheckProgress

// Verified is a run of a task's checks, with its output.
type Verified = checks.Verified

// These are the states of Checks. Later versions may add some.
const (
	ChecksNone       = view.ChecksNone
	ChecksUnapproved = view.ChecksUnapproved
	ChecksUnchecked  = view.ChecksUnchecked
	ChecksRunning    = view.ChecksRunning
	ChecksPassed     = view.ChecksPassed
	ChecksFailed     = view.ChecksFailed
	ChecksStale      = view.ChecksStale
)

// ToldAuthor is a text that the agent which wrote a task's work has been given.
type ToldAuthor = author.Told

// Verifier holds the operations that run the team's checks on a task.
type Verifier struct{ rooms *open.Rooms }

// Verifier returns the operations that run the team's checks on a task.
func (p *Project) Verifier() Verifier { return Verifier{rooms: p.rooms} }

// Verify runs the checks on a task's code as it is now. A check that fails is no error. progress may be nil.
func (v Verifier) Verify(ctx context.Context, name string, progress func(CheckProgress)) (Verified, error) {
	return v.rooms.Checks.Verify(ctx, name, progress)
}

// Start is Verify in a process of its own. It returns once the card shows that.
func (v Verifier) Start(ctx context.Context, name string) (Verified, error) {
	return v.rooms.Checks.Start(ctx, name)
}

// Last returns how a task's checks stand, with the output of their last run. It runs nothing.
func (v Verifier) Last(ctx context.Context, name string) (Verified, error) {
	return v.rooms.Checks.Last(ctx, name)
}

// Await is Last, once the task's checks are not running and its column has done what it does by itself.
func (v Verifier) Await(ctx context.Context, name string) (Verified, error) {
	return v.rooms.Checks.Await(ctx, name, v.rooms.Recovery.RecoverSessions)
}

// Fix gives the output of a task's failed checks to the agent that wrote the work. It does not wait for the answer.
func (v Verifier) Fix(ctx context.Context, name string) (ToldAuthor, error) {
	return v.rooms.Checks.Fix(ctx, name)
}

// VerifyDetached is the life of the process that Verifier.Start starts.
func VerifyDetached(ctx context.Context, commonDir string, task schema.TaskID) error {
	return detached.Verify(ctx, boardIn(commonDir), task)
}

// Arrive is the life of the process that checks or lands a card which has arrived in a column that does so.
func Arrive(ctx context.Context, commonDir string, task schema.TaskID) error {
	return detached.Arrive(ctx, boardIn(commonDir), task)
}
