package hooks

import (
	"context"

	"kangentic/hooks/internal/land"
	"kangentic/worktrees"
)

// LandOptions says how to land or revert. The zero value does as the team file says.
type LandOptions = land.Options

// LandSubject names the task that is being landed.
type LandSubject = land.Subject

// LandProgress is a step of one task's landing.
type LandProgress = land.Progress

// LandedTask is what became of one task.
type LandedTask = land.LandedTask

// LandedLine is what became of several.
type LandedLine = land.Line

// LandPreview says what a landing would do.
type LandPreview = land.Preview

// LandProtected is the outcome of a push that the remote refused, for which a pull request may do.
const LandProtected = land.Protected

// SweepWorktrees is the life of the process that deletes the files of landed tasks' worktrees.
func SweepWorktrees(dir string) error { return worktrees.Sweep(dir) }

// Landing puts tasks' work on their bases, and takes it back.
type Landing struct{ room *land.Service }

// Landing returns the operations that land.
func (p *Project) Landing() Landing { return Landing{room: p.rooms.Land} }

// Land lands tasks one after another, blockers first. A task that cannot land is no error: see LandedLine.Err.
func (l Landing) Land(ctx context.Context, names []string, options LandOptions) (LandedLine, error) {
	return l.room.Land(ctx, names, options)
}

// Revert lands the inverse of a task's work, and reopens its card. A refusal of that is no error: see LandedTask.Err.
func (l Landing) Revert(ctx context.Context, name string, options LandOptions) (LandedTask, error) {
	return l.room.Revert(ctx, name, options)
}

// Preview says what Land would do with the team's defaults. It uses no network, and changes nothing.
func (l Landing) Preview(ctx context.Context, names []string) (LandPreview, error) {
	return l.room.Preview(ctx, names)
}

// LandUncommitted is the outcome of a task that has uncommitted files.
const LandUncommitted = land.Uncommitted
