package hooks

import (
	"context"
	"time"

	"kangentic/hooks/internal/local"
	"kangentic/hooks/internal/proc"
)

// ProcessName tells a task's background processes apart.
type ProcessName = proc.ProcessName

// ProcessState is how a background process stands.
type ProcessState = proc.ProcessState

// The states.
const (
	ProcessStarting = proc.ProcessStarting
	ProcessRunning  = proc.ProcessRunning
	ProcessStopped  = proc.ProcessStopped
	ProcessExited   = proc.ProcessExited
	ProcessFailed   = proc.ProcessFailed
)

// Process is a command that runs beside a task's agent, such as a dev server.
type Process = proc.Process

// ProcessLog is a process and the end of its output.
type ProcessLog = proc.ProcessLog

// NewProcess is a request for a background process.
type NewProcess = proc.NewProcess

// Processes returns a task's background processes. With no name it returns those that are live, or whose task has a worktree.
func (p *Project) Processes(ctx context.Context, name string) ([]Process, error) {
	return p.rooms.Processes.List(ctx, name)
}

// ProcessLog returns the last lines that a process printed; with a count of zero, all that are kept.
func (p *Project) ProcessLog(ctx context.Context, task string, name ProcessName, count int) (ProcessLog, error) {
	return p.rooms.Processes.ProcessLog(ctx, task, name, count)
}

// StartProcess runs a command in a task's worktree, and returns once it is ready. If it ends first, or is not ready
// within a timeout other than zero, it is no longer running and its last output has gone to the notices.
func (p *Project) StartProcess(ctx context.Context, task string, n NewProcess, timeout time.Duration) (Process, error) {
	return p.rooms.Processes.StartProcess(ctx, task, n, timeout)
}

// RestartProcess is StartProcess with the command and the readiness condition that a process last had.
func (p *Project) RestartProcess(ctx context.Context, task string, name ProcessName, timeout time.Duration) (Process, error) {
	return p.rooms.Processes.RestartProcess(ctx, task, name, timeout)
}

// StopProcess ends a process and its descendants. One that has ended is left as it is.
func (p *Project) StopProcess(ctx context.Context, task string, name ProcessName) (Process, error) {
	return p.rooms.Processes.StopProcess(ctx, task, name)
}

// Port is how a port stands.
type Port = local.Port

// ReservePorts returns a task's ports, after adding free ones until it has count. It holds them until it is deleted.
func (p *Project) ReservePorts(ctx context.Context, name string, count int) (ports []int, err error) {
	return p.rooms.Processes.ReservePorts(ctx, name, count)
}

// CheckPorts reports on the given ports, and on those of the named task.
func (p *Project) CheckPorts(ctx context.Context, name string, numbers []int) ([]Port, error) {
	return p.rooms.Processes.CheckPorts(ctx, name, numbers)
}
