package proc

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"kangentic/adapters/session"
	"kangentic/hooks/internal/automation"
	"kangentic/schema"
)

const (
	maxProcessName = 32
	// lastOutputLines is how much of its log a process that did not become ready shows.
	lastOutputLines = 20
)

var notInProcessName = regexp.MustCompile(`[^a-z0-9._-]+`)

// tidyProcessName makes a name that is safe as a folder's, also where case is ignored.
func tidyProcessName(text string) ProcessName {
	name := notInProcessName.ReplaceAllString(strings.ToLower(text), "-")
	return ProcessName(strings.Trim(name[:min(len(name), maxProcessName)], ".-"))
}

// NewProcess is a request for a background process.
type NewProcess struct {
	// Name is the program's, if it is empty.
	Name         ProcessName
	Command      []string
	ReadyPattern string
	ReadyPort    int
}

// StartProcess runs a command in a task's worktree, and returns once it is ready. If it ends first, or is not ready
// within a timeout other than zero, it is no longer running and its last output has gone to the notices.
func (s *Service) StartProcess(ctx context.Context, task string, n NewProcess, timeout time.Duration) (Process, error) {
	spec := session.Process{Command: n.Command, ReadyPattern: n.ReadyPattern, ReadyPort: n.ReadyPort}
	if err := cmp.Or(session.Supported(), spec.Check()); err != nil {
		return Process{}, err
	}
	if n.Name != tidyProcessName(string(n.Name)) {
		return Process{}, fmt.Errorf("%q cannot name a process; use up to %d lower-case letters and digits, with . _ or - between them", n.Name, maxProcessName)
	}
	name := cmp.Or(n.Name, tidyProcessName(filepath.Base(n.Command[0])), "process")
	// A command that the process runs is not a person's, whoever started it.
	spec.Env = []string{automation.EnvRow + "=proc " + string(name)}
	found, err := s.Board.Find(ctx, task)
	if err != nil {
		return Process{}, err
	}
	if err := s.launchProcess(ctx, found.ID, name, spec, false); err != nil {
		return Process{}, err
	}
	return s.awaitReady(ctx, found.ID, name, timeout)
}

// RestartProcess is StartProcess with the command and the readiness condition that a process last had.
func (s *Service) RestartProcess(ctx context.Context, task string, name ProcessName, timeout time.Duration) (Process, error) {
	process, err := s.process(ctx, task, name)
	if err == nil {
		err = s.launchProcess(ctx, process.Task, process.Name, process.run.Process, true)
	}
	if err != nil {
		return Process{}, err
	}
	return s.awaitReady(ctx, process.Task, process.Name, timeout)
}

// mayControlProcesses leaves an agent free with those of its own task.
func (s *Service) mayControlProcesses(id schema.TaskID) error {
	if s.Caller.OwnsTask(id) {
		return nil
	}
	return s.Caller.Require(schema.MayEdit)
}

func (s *Service) processDir(id schema.TaskID) (string, error) {
	worktree, found, err := s.Worktrees.Lookup(id)
	if !found && err == nil {
		err = fmt.Errorf("the task has no worktree in this clone to run a process in; `kangentic spawn %s`, or a move to a column that runs agents, makes one", id)
	}
	return worktree.Path, err
}

// launchProcess holds the task's lock, so that the worktree cannot be released between the look and the start.
func (s *Service) launchProcess(ctx context.Context, id schema.TaskID, name ProcessName, spec session.Process, replace bool) error {
	// An init script must get its refusal without the lock, which its move holds.
	if _, err := s.processDir(id); err != nil {
		return err
	}
	if err := s.mayControlProcesses(id); err != nil {
		return err
	}
	unlock, err := s.Locks.Task(id)
	if err != nil {
		return err
	}
	defer unlock()
	dir, err := s.processDir(id)
	if err == nil && replace {
		_, err = s.stopProcess(ctx, id, name, "it was restarted")
	}
	if s.Caller.Actor == schema.ActorAgent { // so that it may do no more than that agent
		spec.Env = append(spec.Env, session.EnvStartedBy+"="+string(s.Caller.Agent))
	}
	if err == nil {
		_, err = s.processStore(name).StartProcess(ctx, id, dir, spec)
	}
	if errors.Is(err, session.ErrLive) {
		return fmt.Errorf("the task already runs a process named %s; give this one another --name, or `kangentic proc restart %s %[1]s`", name, id)
	}
	return err
}

func (s *Service) awaitReady(ctx context.Context, id schema.TaskID, name ProcessName, timeout time.Duration) (Process, error) {
	limited := ctx
	cancel := func() {}
	if timeout > 0 {
		limited, cancel = context.WithTimeout(ctx, timeout)
	}
	defer cancel()
	_, err := s.processStore(name).Wait(limited, id, func(r session.Record) bool { return r.State != schema.SessionStarting })
	late := errors.Is(err, context.DeadlineExceeded)
	if late {
		_, err = s.stopProcess(ctx, id, name, fmt.Sprintf("it was not ready within %s", timeout))
	} else if ctx.Err() != nil {
		s.Notices.Infof("%s goes on starting; `kangentic proc stop %s %[1]s` stops it.", name, id)
	}
	if err != nil {
		return Process{}, err
	}
	last, err := s.ProcessLog(ctx, string(id), name, lastOutputLines)
	unconditional := last.run.ReadyPattern == "" && last.run.ReadyPort == 0
	if err != nil || last.State == ProcessRunning || last.State == ProcessExited && (last.run.Ready || unconditional) {
		return last.Process, err
	}
	for _, line := range last.Lines {
		s.Notices.Infof("    %s", line)
	}
	if late {
		return Process{}, fmt.Errorf("%s was not ready within %s, and has been stopped; check what it waits for, or give it a longer --timeout", name, timeout)
	}
	return Process{}, fmt.Errorf("%s did not start: %s; `kangentic proc logs %s %[1]s` shows its output", name, cmp.Or(last.Reason, "it was restarted"), last.ShortID)
}

// StopProcess ends a process and its descendants. One that has ended is left as it is.
func (s *Service) StopProcess(ctx context.Context, task string, name ProcessName) (Process, error) {
	process, err := s.process(ctx, task, name)
	if err == nil {
		err = s.mayControlProcesses(process.Task)
	}
	if err == nil {
		_, err = s.stopProcess(ctx, process.Task, process.Name, "")
	}
	if err != nil {
		return Process{}, err
	}
	return s.process(ctx, string(process.Task), process.Name)
}

// stopProcess marks the end as asked for, so that it raises no notification.
func (s *Service) stopProcess(ctx context.Context, id schema.TaskID, name ProcessName, reason string) (wasLive bool, err error) {
	if _, err = s.processStore(name).Stop(ctx, id, session.StopOptions{Reason: reason, Paused: true}); errors.Is(err, session.ErrNotLive) {
		return false, nil
	}
	return err == nil, err
}

// StopProcesses comes before a worktree's files are saved, so that nothing is still writing them.
func (s *Service) StopProcesses(ctx context.Context, id schema.TaskID) error {
	for _, name := range s.processNames() {
		if wasLive, err := s.stopProcess(ctx, id, name, "its worktree was released"); err != nil {
			return fmt.Errorf("stop process %s: %w", name, err)
		} else if wasLive {
			s.Notices.Infof("Stopped process %s.", name)
		}
	}
	return nil
}
