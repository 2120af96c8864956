package session

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"

	"kangentic/adapters/session/internal/proc"
	"kangentic/schema"
)

// Footprint is what a session's processes use now, its supervisor among them.
type Footprint struct {
	Processes   int   `json:"processes"`
	MemoryBytes int64 `json:"memoryBytes"`
	// CPUPercent is of one core, as ps reckons it.
	CPUPercent float64 `json:"cpuPercent"`
}

// Footprint measures a live session.
func (s *Store) Footprint(ctx context.Context, task schema.TaskID) (Footprint, error) {
	c, err := s.supervisors.dial(ctx, task)
	if err != nil {
		return Footprint{}, err
	}
	defer c.close()
	supervisorPID, err := proc.Peer(c.conn.socket)
	if err != nil {
		return Footprint{}, err
	}
	members, err := processTree(c.state.StartID, supervisorPID, nil).PIDs()
	if err != nil {
		return Footprint{}, err
	}
	return measure(ctx, append([]int{supervisorPID}, members...))
}

func measure(ctx context.Context, pids []int) (Footprint, error) {
	var words []string
	for _, pid := range pids {
		words = append(words, strconv.Itoa(pid))
	}
	ps := exec.CommandContext(ctx, "ps", "-o", "rss=", "-o", "pcpu=", "-p", strings.Join(words, ","))
	ps.Env = append(os.Environ(), "LC_ALL=C")
	table, err := ps.Output()
	if err != nil {
		return Footprint{}, fmt.Errorf("measure the processes with ps: %w", err)
	}
	var used Footprint
	for line := range strings.Lines(string(table)) {
		var kibibytes int64
		var percent float64
		if _, err := fmt.Sscan(line, &kibibytes, &percent); err != nil {
			continue
		}
		used.Processes++
		used.MemoryBytes += kibibytes * 1024
		used.CPUPercent += percent
	}
	return used, nil
}

// AdoptEnvironment gives this process the environment that a session's agent was started with.
// Agent CLIs hand a tool server only a part of theirs, and a move that it makes may start another agent.
func (s *Store) AdoptEnvironment(ctx context.Context, task schema.TaskID, id schema.SessionID) error {
	answer, err := s.supervisors.call(ctx, task, request{Op: opEnvironment, Session: id}, nil)
	if err != nil {
		return err
	}
	os.Clearenv()
	for _, entry := range answer.Environment {
		name, value, _ := strings.Cut(entry, "=")
		if name == "" {
			continue
		}
		if err := os.Setenv(name, value); err != nil {
			return err
		}
	}
	return nil
}
