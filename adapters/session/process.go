package session

import (
	"context"
	"errors"
	"fmt"
	"net"
	"regexp"
	"strconv"
	"syscall"

	"kangentic/adapters"
	"kangentic/schema"
)

// A supervisor can run a plain command in place of an agent, such as a dev server. Such a session is starting
// until the command is ready, and then running. It needs a Store of its own, which holds one for each task.

// processSession is the id of every run, so that each takes the place of the last.
const processSession schema.SessionID = "0"

// Process is a command, and how to tell that it is ready.
type Process struct {
	Command      []string `json:"command"`
	ReadyPattern string   `json:"readyPattern,omitempty"`
	ReadyPort    int      `json:"readyPort,omitempty"`
	// Env adds NAME=value pairs.
	Env []string `json:"env,omitempty"`
}

// ProcessRun is what a Record knows of its Process.
type ProcessRun struct {
	Process
	// Ready stays true after the command has ended.
	Ready bool `json:"ready"`
	// Port is ReadyPort, or the one that the line matching ReadyPattern names.
	Port int `json:"port,omitempty"`
}

// Check refuses a Process that could never start or become ready.
func (p Process) Check() error {
	if len(p.Command) == 0 || p.Command[0] == "" {
		return schema.Invalid.Errorf("command", "the command is empty; give one after `--`")
	}
	if _, err := regexp.Compile(p.ReadyPattern); err != nil {
		return schema.Invalid.Errorf("readyPattern", "the ready pattern is not a regular expression (%w); "+
			"put a backslash before a character that is meant as it is", err)
	}
	if p.ReadyPort < 0 || p.ReadyPort > 65535 {
		return schema.Invalid.Errorf("readyPort", "ports run from 1 to 65535, so %d is none", p.ReadyPort)
	}
	return nil
}

// loopback has both addresses, since a server that is told "localhost" may take either.
func loopback(port int) []string {
	number := strconv.Itoa(port)
	return []string{net.JoinHostPort("127.0.0.1", number), net.JoinHostPort("::1", number)}
}

// checkPortFree keeps another server from passing for this one.
func (p Process) checkPortFree() error {
	if p.ReadyPort == 0 {
		return nil
	}
	for _, address := range loopback(p.ReadyPort) {
		listener, err := net.Listen("tcp", address)
		if errors.Is(err, syscall.EADDRINUSE) {
			return fmt.Errorf("port %d is already in use; stop what listens on it, or choose another port", p.ReadyPort)
		}
		if err == nil {
			_ = listener.Close()
		}
	}
	return nil
}

// StartProcess is Start for a command. It takes no place in the queue.
func (s *Store) StartProcess(ctx context.Context, task schema.TaskID, dir string, process Process) (Record, error) {
	if err := process.Check(); err != nil {
		return Record{}, err
	}
	agent := adapters.Installation{Name: "process", Custom: true}
	return s.Start(ctx, Spec{Task: task, Dir: dir, Agent: agent, Resume: processSession, Process: &process})
}

// LatestProcess is Latest, but sees that a supervisor has died,
// and waits for one whose command has ended to finish its record.
func (s *Store) LatestProcess(ctx context.Context, task schema.TaskID) (record Record, found bool, err error) {
	record, found, err = s.Latest(task)
	if err != nil || !found {
		return Record{}, false, err
	}
	status, err := s.locks.probe(task)
	switch {
	case status == abandoned && record.State.Live():
		record = orphaned(record) // as the next Sweep will record it
	case status == supervised && !record.State.Live():
		_, waitErr := s.Wait(ctx, task, func(Record) bool { return true })
		record, _, err = s.Latest(task)
		err = errors.Join(err, waitErr)
	}
	return record, record.Process != nil, err
}

// RunningProcesses returns the processes that have become ready, and whose supervisors are alive. It never waits.
func (s *Store) RunningProcesses() ([]Record, error) {
	tasks, err := tasksIn(s.files.liveDir())
	if err != nil {
		return nil, err
	}
	var running []Record
	var problems []error
	for _, task := range tasks {
		status, probeErr := s.locks.probe(task)
		record, _, readErr := s.Latest(task)
		problems = append(problems, probeErr, readErr)
		if status == supervised && record.Process != nil && record.State == schema.SessionRunning {
			running = append(running, record)
		}
	}
	return running, errors.Join(problems...)
}
