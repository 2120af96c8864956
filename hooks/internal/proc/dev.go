package proc

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"kangentic/adapters/session"
	"kangentic/hooks/internal/automation"
	"kangentic/hooks/internal/local"
	"kangentic/hooks/internal/view"
	"kangentic/schema"
	"kangentic/worktrees/shell"
)

const devName = ProcessName(local.DevProcess)

// DevStart says whose dev server to start, and how long to wait until it listens.
type DevStart struct {
	Task string
	// Timeout is zero to wait for ever.
	Timeout time.Duration
	// KeepStarting lets a server that is late go on starting. Otherwise it is stopped.
	KeepStarting bool
}

// DevServer is the process that runs the layout's devCommand for a task.
type DevServer struct {
	Process
	// URL is empty unless the process is live.
	URL string `json:"url,omitempty"`
	// Changed is false if the server was already as the command asked.
	Changed bool `json:"changed"`
}

func devServerOf(process Process, changed bool) DevServer {
	server := DevServer{Process: process, Changed: changed}
	if process.State.live() && process.Port != 0 {
		server.URL = view.LocalURL(process.Port)
	}
	return server
}

// StartDev starts a task's dev server, unless it is live already, and returns once it listens.
func (s *Service) StartDev(ctx context.Context, start DevStart) (DevServer, error) {
	if err := session.Supported(); err != nil {
		return DevServer{}, err
	}
	task, err := s.Cards.WithWorktree(ctx, start.Task)
	if err != nil {
		return DevServer{}, err
	}
	if err := s.mayControl(task.ID); err != nil {
		return DevServer{}, err
	}
	launched := false
	if !s.devIsLive(ctx, task.ID) {
		err := s.launchDev(ctx, &task)
		// Another command may have been quicker.
		if err != nil && !s.devIsLive(ctx, task.ID) {
			return DevServer{}, err
		}
		launched = err == nil
	}
	process, err := s.awaitDev(ctx, task.ID, start)
	return devServerOf(process, launched), err
}

// StopDev ends a task's dev server. One that is not live is left as it is.
func (s *Service) StopDev(ctx context.Context, name string) (DevServer, error) {
	processes, err := s.ofNamedTask(ctx, name)
	if err != nil {
		return DevServer{}, err
	}
	at := slices.IndexFunc(processes, func(process Process) bool { return process.Name == devName })
	if at < 0 {
		return DevServer{}, schema.Conflict.Errorf("", "the task has had no dev server in this clone; %s starts one",
			schema.OpDev.Of("TASK"))
	}
	stopped, err := s.Stop(ctx, string(processes[at].Task), devName)
	return devServerOf(stopped, processes[at].State.live()), err
}

// ToggleDev stops a dev server that is live, and otherwise starts it.
func (s *Service) ToggleDev(ctx context.Context, start DevStart) (DevServer, error) {
	id, err := s.Cards.FormerTask(ctx, start.Task)
	if err != nil {
		return DevServer{}, err
	}
	if s.devIsLive(ctx, id) {
		return s.StopDev(ctx, string(id))
	}
	return s.StartDev(ctx, start)
}

func (s *Service) devIsLive(ctx context.Context, id schema.TaskID) bool {
	record, _, _ := s.store(devName).LatestProcess(ctx, id) // a start reports a record that cannot be read
	return record.State.Live()
}

func (s *Service) launchDev(ctx context.Context, task *view.Task) error {
	command, err := s.Consent.DevCommand()
	if err != nil {
		return err
	}
	if command == "" && s.Consent.LayoutApplicable() {
		return schema.Conflict.Errorf("", "no devCommand is in force, and the changes to %s are not applied yet; %s applies them",
			schema.LayoutFile, schema.OpApply.Action())
	}
	if command == "" {
		return schema.Conflict.Errorf("", `the board has no devCommand; add one to %s, `+
			`such as "devCommand": "npm run dev -- --port $PORT", and run %s`, schema.LayoutFile, schema.OpApply.Action())
	}
	port, err := s.freePort(task.ID)
	if err != nil {
		return err
	}
	values := schema.Variables{
		"taskId":       string(task.ID),
		"worktreePath": task.Worktree,
		"projectPath":  s.Clone.Path,
		"branchName":   string(task.Branch),
		"baseBranch":   string(task.Base),
		"port":         strconv.Itoa(port),
	}
	argv, err := automation.Script{Template: command, Variables: values}.CommandLine()
	if err != nil {
		return fmt.Errorf("devCommand: %w", err)
	}
	spec := session.Process{Command: argv, ReadyPort: port}
	spec.Env = []string{automation.EnvRow + "=devCommand", "PORT=" + values["port"]}
	for name, value := range values {
		spec.Env = append(spec.Env, name.EnvName()+"="+value)
	}
	return s.launch(ctx, launch{task: task.ID, name: devName, spec: spec})
}

// freePort returns the first of a task's ports that nothing listens on, and reserves one more if need be.
func (s *Service) freePort(id schema.TaskID) (int, error) {
	for count := 1; count <= maxPorts; count++ {
		own, err := s.Ports.ReserveScattered(id, count)
		if err != nil {
			return 0, err
		}
		ports, err := s.Ports.Check(own)
		if err != nil {
			return 0, err
		}
		if at := slices.IndexFunc(ports, func(port local.Port) bool { return !port.InUse }); at >= 0 {
			return ports[at].Port, nil
		}
	}
	return 0, fmt.Errorf("all %d ports of the task are in use; stop what listens on one of them", maxPorts)
}

// awaitDev returns a server that listens, or that may go on starting. Of any other it says why it does not listen.
func (s *Service) awaitDev(ctx context.Context, id schema.TaskID, start DevStart) (Process, error) {
	err := s.waitPastStarting(ctx, id, devName, start.Timeout)
	late := errors.Is(err, context.DeadlineExceeded)
	if err != nil && !late {
		return Process{}, err
	}
	if late && !start.KeepStarting {
		if _, err := s.stop(ctx, id, devName, reasonLate(start.Timeout)); err != nil {
			return Process{}, err
		}
	}
	log, err := s.Log(ctx, string(id), devName, lastOutputLines)
	if err != nil || log.State.live() {
		return log.Process, err
	}

	lastOutput := shell.LastOutput(strings.Join(log.Lines, "\n"))
	showLog := schema.OpProcLogs.On(schema.TaskID(log.ShortID), string(devName))
	switch {
	case late:
		return Process{}, schema.Conflict.Errorf("", "the dev server did not listen on port %d within %s, and has been "+
			"stopped%s; make devCommand use $PORT, or give it a longer --timeout", log.Port, start.Timeout, lastOutput)
	case log.State == Exited:
		return Process{}, schema.Conflict.Errorf("", "the dev server ended at once%s; "+
			"devCommand must stay in the foreground, and %s shows its output", lastOutput, showLog)
	}
	return Process{}, schema.Conflict.Errorf("", "the dev server did not start: %s%s; %s shows its output",
		cmp.Or(log.Reason, string(log.State)), lastOutput, showLog)
}
