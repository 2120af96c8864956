package session

import (
	"cmp"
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
	_, err := regexp.Compile(p.ReadyPattern)
	switch {
	case len(p.Command) == 0 || p.Command[0] == "":
		return errors.New("the command is empty; give one after `--`")
	case err != nil:
		return fmt.Errorf("the ready pattern is not a regular expression (%w); put a backslash before a character that is meant as it is", err)
	case p.ReadyPort < 0 || p.ReadyPort > 65535:
		return fmt.Errorf("ports run from 1 to 65535, so %d is none", p.ReadyPort)
	}
	return nil
}

// loopback has both addresses, since a server that is told "localhost" may take either.
func loopback(port int) []string {
	return []string{net.JoinHostPort("127.0.0.1", strconv.Itoa(port)), net.JoinHostPort("::1", strconv.Itoa(port))}
}

// checkPortFree keeps another server from passing for this one.
func (p Process) checkPortFree() error {
	if p.ReadyPort == 0 {
		return nil
	}
	for _, address := range loopback(p.ReadyPort) {
		if listener, err := net.Listen("tcp", address); err == nil {
			_ = listener.Close()
		} else if errors.Is(err, syscall.EADDRINUSE) {
			return fmt.Errorf("port %d is already in use; stop what listens on it, or choose another port", p.ReadyPort)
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

// LatestProcess is Latest, but sees that a supervisor has died, and waits for one whose command has ended to finish its record.
func (s *Store) LatestProcess(ctx context.Context, task schema.TaskID) (record Record, found bool, err error) {
	if record, found, err = s.Latest(task); !found || err != nil {
		return record, false, err
	}
	status, err := s.probe(task)
	if status == supervised && !record.State.Live() {
		_, waitErr := s.Wait(ctx, task, func(Record) bool { return true })
		record, _, err = s.Latest(task)
		err = cmp.Or(err, waitErr)
	} else if status == abandoned && record.State.Live() {
		record = orphaned(record) // as the next Sweep will record it
	}
	return record, record.Process != nil, err
}
