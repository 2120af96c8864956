package proc

import (
	"regexp"
	"strings"
	"time"

	"kangentic/adapters/session"
	"kangentic/hooks/internal/local"
	"kangentic/schema"
)

// ProcessName tells a task's background processes apart.
type ProcessName string

const maxNameLength = 32

var notInName = regexp.MustCompile(`[^a-z0-9._-]+`)

// safeName makes a name that is safe as a folder's, also where case is ignored.
func safeName(text string) ProcessName {
	name := notInName.ReplaceAllString(strings.ToLower(text), "-")
	if len(name) > maxNameLength {
		name = name[:maxNameLength]
	}
	return ProcessName(strings.Trim(name, ".-"))
}

// ProcessState is how a background process stands.
type ProcessState string

// A process is live while it is Starting or Running.
const (
	Starting ProcessState = "starting" // it is not ready yet
	Running  ProcessState = "running"
	Stopped  ProcessState = "stopped" // on request
	Exited   ProcessState = "exited"  // by itself, with status 0
	Failed   ProcessState = "failed"
)

func (s ProcessState) live() bool { return s == Starting || s == Running }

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

func processOf(name ProcessName, record session.Record, now time.Time) Process {
	process := Process{
		Task:      record.Task,
		ShortID:   string(record.Task),
		Name:      name,
		Command:   record.Command,
		Dir:       record.Dir,
		State:     stateOf(record),
		ExitCode:  record.ExitCode,
		Port:      record.Process.Port,
		StartedAt: record.StartedAt,
		run:       *record.Process,
	}
	end := now
	if !record.State.Live() {
		end = record.UpdatedAt
		process.Reason = record.Reason
	}
	process.Seconds = int(end.Sub(record.StartedAt).Seconds())
	return process
}

func stateOf(record session.Record) ProcessState {
	switch {
	case record.State.Live():
		return ProcessState(record.State)
	case record.Paused:
		return Stopped
	case record.ExitCode == nil:
		return Failed
	}
	return ProcessState(record.State)
}

// store holds every task's processes of one name. Each is a session with no agent in it.
func (s *Service) store(name ProcessName) *session.Store {
	return session.Open(s.Clone.Home.Clone.Process(string(name)))
}

// names lists every name that a process has had in this clone.
func (s *Service) names() []ProcessName {
	var names []ProcessName
	for _, name := range local.ProcessNames(s.Clone.Home.Clone) {
		names = append(names, ProcessName(name))
	}
	return names
}
