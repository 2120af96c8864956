package proc

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"kangentic/adapters/session"
	"kangentic/gitboard"
	"kangentic/schema"
)

// ProcessName tells a task's background processes apart.
type ProcessName string

// ProcessState is how a background process stands.
type ProcessState string

// The states.
const (
	ProcessStarting ProcessState = "starting" // it is not ready yet
	ProcessRunning  ProcessState = "running"
	ProcessStopped  ProcessState = "stopped" // on request
	ProcessExited   ProcessState = "exited"  // by itself, with status 0
	ProcessFailed   ProcessState = "failed"
)

// Process is a command that runs beside a task's agent, such as a dev server.
type Process struct {
	Task    schema.TaskID `json:"task"`
	ShortID string        `json:"shortId"`
	Title   string        `json:"title"`
	Name    ProcessName   `json:"name"`
	Command []string      `json:"command"`
	Dir     string        `json:"dir"`
	State   ProcessState  `json:"state"`
	// Reason says how it ended.
	Reason    string    `json:"reason,omitempty"`
	ExitCode  *int      `json:"exitCode,omitempty"`
	Port      int       `json:"port,omitempty"`
	StartedAt time.Time `json:"startedAt"`
	// Seconds is how long it has run, or ran.
	Seconds int `json:"seconds"`

	run session.ProcessRun
}

func processOf(name ProcessName, r session.Record) Process {
	process := Process{
		Task: r.Task, ShortID: string(r.Task), Name: name, Command: r.Command, Dir: r.Dir, State: ProcessState(r.State),
		ExitCode: r.ExitCode, Port: r.Process.Port, StartedAt: r.StartedAt, run: *r.Process,
	}
	end := r.UpdatedAt
	switch {
	case r.State.Live():
		end = time.Now()
	case r.Paused:
		process.State = ProcessStopped
		process.Reason = r.Reason
	case r.ExitCode == nil:
		process.State = ProcessFailed
		process.Reason = r.Reason
	default:
		process.Reason = r.Reason
	}
	process.Seconds = int(end.Sub(r.StartedAt).Seconds())
	return process
}

// ProcessLog is a process and the end of its output.
type ProcessLog struct {
	Process
	Lines []string `json:"lines"`
}

// live reports whether the process has yet to end.
func (s ProcessState) live() bool { return s == ProcessStarting || s == ProcessRunning }

func (s *Service) processStore(name ProcessName) *session.Store {
	return session.Open(s.Clone.Home.Clone.Process(string(name)))
}

func (s *Service) processNames() (names []ProcessName) {
	entries, _ := os.ReadDir(s.Clone.Home.Clone.Processes()) // most clones have none
	for _, entry := range entries {
		if entry.IsDir() {
			names = append(names, ProcessName(entry.Name()))
		}
	}
	return names
}

func (s *Service) processesOf(ctx context.Context, ids ...schema.TaskID) ([]Process, error) {
	processes := []Process{}
	names := s.processNames()
	for _, id := range ids {
		for _, name := range names {
			if record, found, err := s.processStore(name).LatestProcess(ctx, id); err != nil {
				return nil, err
			} else if found {
				processes = append(processes, processOf(name, record))
			}
		}
	}
	return processes, s.Board.View(ctx, func(b *gitboard.Board) error {
		for i, process := range processes {
			if card, known := b.Card(process.Task); known {
				processes[i].ShortID, processes[i].Title = b.ShortID(card.ID), card.Title
			}
		}
		return nil
	})
}

// List returns a task's background processes. With no name it returns those that are live, or whose task has a worktree.
func (s *Service) List(ctx context.Context, name string) ([]Process, error) {
	if name != "" {
		return s.processesOfTask(ctx, name)
	}
	ids, err := s.Worktrees.Tasks()
	if err != nil {
		return nil, err
	}
	all, err := s.processesOf(ctx, ids...)
	return slices.DeleteFunc(all, func(process Process) bool {
		_, hasWorktree, _ := s.Worktrees.Lookup(process.Task)
		return !hasWorktree && !process.State.live()
	}), err
}

func (s *Service) processesOfTask(ctx context.Context, name string) ([]Process, error) {
	id, err := s.Cards.FormerTask(ctx, name)
	if err != nil {
		return nil, err
	}
	return s.processesOf(ctx, id)
}

// process finds one of a task's processes. The name may be left out if there is only one.
func (s *Service) process(ctx context.Context, task string, name ProcessName) (Process, error) {
	processes, err := s.processesOfTask(ctx, task)
	if err != nil {
		return Process{}, err
	}
	var names []string
	for _, process := range processes {
		if process.Name == name || name == "" && len(processes) == 1 {
			return process, nil
		}
		names = append(names, string(process.Name))
	}
	switch {
	case len(names) == 0:
		return Process{}, errors.New("the task has no background process in this clone; `kangentic proc start` starts one")
	case name == "":
		return Process{}, fmt.Errorf("the task has several processes; name one of %s", strings.Join(names, ", "))
	}
	return Process{}, fmt.Errorf("the task has no process %q; it has %s", name, strings.Join(names, ", "))
}

// ProcessLog returns the last lines that a process printed; with a count of zero, all that are kept.
func (s *Service) ProcessLog(ctx context.Context, task string, name ProcessName, count int) (ProcessLog, error) {
	process, err := s.process(ctx, task, name)
	if err != nil {
		return ProcessLog{}, err
	}
	lines, err := s.processStore(process.Name).Output(process.Task)
	if count > 0 {
		lines = lines[max(len(lines)-count, 0):]
	}
	return ProcessLog{process, lines}, err
}
