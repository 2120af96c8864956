package hooks

import (
	"context"

	"kangentic/hooks/internal/hand"
	"kangentic/hooks/internal/proc"
	"kangentic/hooks/internal/view"
)

// Workplace is where a task's files are.
type Workplace = hand.Workplace

// Server is a task's background process that is running, and has a port.
type Server = view.Server

// DevStart says whose dev server to start, and how long to wait until it listens.
type DevStart = proc.DevStart

// DevServer is the process that runs the layout's devCommand for a task.
type DevServer = proc.DevServer

// Workplaces holds the operations by which a person works in a task's worktree.
type Workplaces struct {
	room      *hand.Service
	processes *proc.Service
}

// Workplaces returns the operations by which a person works in a task's worktree.
func (p *Project) Workplaces() Workplaces {
	return Workplaces{room: p.rooms.Hand, processes: p.rooms.Processes}
}

// Find returns a task's workplace. For a task with no worktree, the error says how it gets one.
func (w Workplaces) Find(ctx context.Context, task string) (Workplace, error) {
	return w.room.Find(ctx, task)
}

// Enter is Find with the environment for a program that the caller runs there.
func (w Workplaces) Enter(ctx context.Context, task string) (Workplace, error) {
	return w.room.Enter(ctx, task)
}

// StartDev starts a task's dev server, unless it is live already, and returns once it listens.
func (w Workplaces) StartDev(ctx context.Context, start DevStart) (DevServer, error) {
	return w.processes.StartDev(ctx, start)
}

// StopDev ends a task's dev server. One that is not live is left as it is.
func (w Workplaces) StopDev(ctx context.Context, task string) (DevServer, error) {
	return w.processes.StopDev(ctx, task)
}

// ToggleDev stops a dev server that is live, and otherwise starts it.
func (w Workplaces) ToggleDev(ctx context.Context, start DevStart) (DevServer, error) {
	return w.processes.ToggleDev(ctx, start)
}
