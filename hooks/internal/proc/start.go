package proc

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"kangentic/adapters/session"
	"kangentic/hooks/internal/automation"
	"kangentic/schema"
)

// lastOutputLines is how much of its log a process that did not become ready shows.
const lastOutputLines = 20

const reasonRestarted = "it was restarted"

// NewProcess is a request for a background process.
type NewProcess struct {
	// Name is the program's, if it is empty.
	Name         ProcessName
	Command      []string
	ReadyPattern string
	ReadyPort    int
}

// launch is a process to start.
type launch struct {
	task schema.TaskID
	name ProcessName
	spec session.Process
	// replace stops a live process of that name first.
	replace bool
}

// Start runs a command in a task's worktree, and returns once it is ready. If it ends first, or is not ready
// within a timeout other than zero, it is no longer running and its last output has gone to the notices.
func (s *Service) Start(ctx context.Context, task string, n NewProcess, timeout time.Duration) (Process, error) {
	if err := session.Supported(); err != nil {
		return Process{}, err
	}
	spec := session.Process{Command: n.Command, ReadyPattern: n.ReadyPattern, ReadyPort: n.ReadyPort}
	if err := spec.Check(); err != nil {
		return Process{}, err
	}
	if n.Name != safeName(string(n.Name)) {
		return Process{}, fmt.Errorf(
			"%q cannot name a process; use up to %d lower-case letters and digits, with . _ or - between them",
			n.Name, maxNameLength)
	}
	name := cmp.Or(n.Name, safeName(filepath.Base(n.Command[0])), "process")
	// A command that the process runs is not a person's, whoever started it.
	spec.Env = []string{automation.EnvRow + "=proc " + string(name)}

	found, err := s.Board.Find(ctx, task)
	if err != nil {
		return Process{}, err
	}
	if err := s.launch(ctx, launch{task: found.ID, name: name, spec: spec}); err != nil {
		return Process{}, err
	}
	return s.awaitReady(ctx, found.ID, name, timeout)
}

// Restart is Start with the command and the readiness condition that a process last had.
func (s *Service) Restart(ctx context.Context, task string, name ProcessName, timeout time.Duration) (Process, error) {
	process, err := s.find(ctx, task, name)
	if err != nil {
		return Process{}, err
	}
	again := launch{task: process.Task, name: process.Name, spec: process.run.Process, replace: true}
	if err := s.launch(ctx, again); err != nil {
		return Process{}, err
	}
	return s.awaitReady(ctx, process.Task, process.Name, timeout)
}

// launch holds the task's lock, so that the worktree cannot be released between the look and the start.
func (s *Service) launch(ctx context.Context, l launch) error {
	// An init script must get its refusal without the lock, which its move holds.
	if _, err := s.worktreeDir(l.task); err != nil {
		return err
	}
	if err := s.mayControl(l.task); err != nil {
		return err
	}
	unlock, err := s.Locks.Task(l.task)
	if err != nil {
		return err
	}
	defer unlock()
	dir, err := s.worktreeDir(l.task)
	if err != nil {
		return err
	}

	if l.replace {
		if _, err := s.stop(ctx, l.task, l.name, reasonRestarted); err != nil {
			return err
		}
	}
	if s.Caller.IsAgent() { // the process may do no more than that agent
		l.spec.Env = append(l.spec.Env, session.EnvStartedBy+"="+string(s.Caller.Agent))
	}
	_, err = s.store(l.name).StartProcess(ctx, l.task, dir, l.spec)
	if errors.Is(err, session.ErrLive) {
		return schema.Errorf("the task already runs a process named %s; give this one another --name, or %s",
			l.name, schema.OpProcRestart.On(l.task, string(l.name)))
	}
	return err
}

// mayControl needs no permission of an agent for the processes of its own task.
func (s *Service) mayControl(id schema.TaskID) error {
	if s.Caller.OwnsTask(id) {
		return nil
	}
	return s.Caller.Require(schema.MayEdit)
}

func (s *Service) worktreeDir(id schema.TaskID) (string, error) {
	worktree, found, err := s.Worktrees.Lookup(id)
	if err != nil {
		return "", err
	}
	if !found {
		return "", schema.Errorf("the task has no worktree in this clone to run a process in; "+
			"%s, or a move to a column that runs agents, makes one", schema.OpSpawn.On(id))
	}
	return worktree.Path, nil
}

// awaitReady returns a process that has become ready. Of any other it shows the last output, and says why it has not.
func (s *Service) awaitReady(
	ctx context.Context, id schema.TaskID, name ProcessName, timeout time.Duration,
) (Process, error) {
	late, err := s.waitOrStop(ctx, id, name, timeout)
	if err != nil {
		return Process{}, err
	}
	log, err := s.Log(ctx, string(id), name, lastOutputLines)
	if err != nil {
		return log.Process, err
	}
	if startedWell(log.Process) {
		return log.Process, nil
	}

	for _, line := range log.Lines {
		s.Notices.Infof("    %s", line)
	}
	if late {
		return Process{}, fmt.Errorf("%s was not ready within %s, and has been stopped; "+
			"check what it waits for, or give it a longer --timeout", name, timeout)
	}
	reason := cmp.Or(log.Reason, reasonRestarted) // with no reason, another command is starting it anew
	return Process{}, schema.Errorf("%s did not start: %s; %s shows its output",
		name, reason, schema.OpProcLogs.On(schema.TaskID(log.ShortID), string(name)))
}

// waitOrStop waits until a process is ready or has ended. It stops one that is late.
func (s *Service) waitOrStop(
	ctx context.Context, id schema.TaskID, name ProcessName, timeout time.Duration,
) (late bool, err error) {
	err = s.waitPastStarting(ctx, id, name, timeout)
	if errors.Is(err, context.DeadlineExceeded) {
		_, err := s.stop(ctx, id, name, reasonLate(timeout))
		return true, err
	}
	return false, err
}

func reasonLate(timeout time.Duration) string {
	return fmt.Sprintf("it was not ready within %s", timeout)
}

// waitPastStarting fails with context.DeadlineExceeded after a timeout other than zero.
func (s *Service) waitPastStarting(ctx context.Context, id schema.TaskID, name ProcessName, timeout time.Duration) error {
	limited := ctx
	if timeout > 0 {
		var cancel context.CancelFunc
		limited, cancel = context.WithTimeout(ctx, timeout)
		defer cancel()
	}
	pastStarting := func(record session.Record) bool { return record.State != schema.SessionStarting }
	_, err := s.store(name).Wait(limited, id, pastStarting)
	if ctx.Err() != nil {
		s.Notices.Infof("%s goes on starting; %s stops it.", name, schema.OpProcStop.On(id, string(name)))
	}
	return err
}

// startedWell is also true of a short command that has already succeeded, unless it was to become ready and did not.
func startedWell(process Process) bool {
	if process.State != Exited {
		return process.State == Running
	}
	hasCondition := process.run.ReadyPattern != "" || process.run.ReadyPort != 0
	return process.run.Ready || !hasCondition
}
