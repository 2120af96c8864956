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

// A process is live while it is starting or running. It is stopped on request, and exits by itself with status 0.
const (
	ProcessStarting = proc.Starting
	ProcessRunning  = proc.Running
	ProcessStopped  = proc.Stopped
	ProcessExited   = proc.Exited
	ProcessFailed   = proc.Failed
)

// Process is a command that runs beside a task's agent, such as a dev server.
type Process = proc.Process

// ProcessLog is a process and the end of its output.
type ProcessLog = proc.ProcessLog

// NewProcess is a request for a background process.
type NewProcess = proc.NewProcess

// Processes returns a task's background processes.
// With no name it returns those that are live, or whose task has a worktree.
func (p *Project) Processes(ctx context.Context, name string) ([]Process, error) {
	return p.rooms.Processes.List(ctx, name)
}

// ProcessLog returns the last lines that a process printed; with a count of zero, all that are kept.
func (p *Project) ProcessLog(ctx context.Context, task string, name ProcessName, count int) (ProcessLog, error) {
	return p.rooms.Processes.Log(ctx, task, name, count)
}

// StartProcess runs a command in a task's worktree, and returns once it is ready. If it ends first, or is not ready
// within a timeout other than zero, it is no longer running and its last output has gone to the notices.
func (p *Project) StartProcess(ctx context.Context, task string, n NewProcess, timeout time.Duration) (Process, error) {
	return p.rooms.Processes.Start(ctx, task, n, timeout)
}

// RestartProcess is StartProcess with the command and the readiness condition that a process last had.
func (p *Project) RestartProcess(
	ctx context.Context, task string, name ProcessName, timeout time.Duration,
) (Process, error) {
	return p.rooms.Processes.Restart(ctx, task, name, timeout)
}

// StopProcess ends a process and its descendants. One that has ended is left as it is.
func (p *Project) StopProcess(ctx context.Context, task string, name ProcessName) (Process, error) {
	return p.rooms.Processes.Stop(ctx, task, name)
}

// Port is how a port stands.
type Port = local.Port

// ReservePorts returns a task's ports, after adding free ones until it has count. It holds them until it is deleted.
func (p *Project) ReservePorts(ctx context.Context, name string, count int) ([]int, error) {
	return p.rooms.Processes.ReservePorts(ctx, name, count)
}

// CheckPorts reports on the given ports, and on those of the named task.
func (p *Project) CheckPorts(ctx context.Context, name string, numbers []int) ([]Port, error) {
	return p.rooms.Processes.CheckPorts(ctx, name, numbers)
}
