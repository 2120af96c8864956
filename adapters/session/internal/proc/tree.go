// Package proc holds what sessions need from the operating system's processes:
// detaching one, and finding and ending all that descend from another.
package proc

import (
	"fmt"
	"os"
	"slices"
	"syscall"
	"time"
)

const (
	hangUpAfter  = 500 * time.Millisecond // interactive shells ignore SIGTERM
	killAfter    = 3 * time.Second
	giveUpAfter  = 5 * time.Second
	scanInterval = 10 * time.Millisecond // only a parent is told of a process's end
)

type process struct {
	identity
	parent, session int
	zombie          bool
	aboveSpared     bool // an ancestor of a process that must survive
}

// identity tells a process from a later one with the same pid.
type identity struct {
	pid     int
	started int64
}

// Tree is the processes that one run of an agent started, however they have
// since detached themselves.
type Tree struct {
	// Mark is an entry, NAME=value, of the environment that the agent was given.
	Mark string
	// Supervisor is the pid of the agent's parent, which adopts its orphans. Zero if it is dead.
	Supervisor int
	// Spare returns the pids to leave alone, along with their own descendants.
	Spare func() []int
	// Independent reports whether a process with this argv and environment, and its descendants, have a life of their own.
	Independent func(argv, env []string) bool
}

// members returns the tree's living processes. Those in known stay members
// even after the parent that tied them to the tree has gone.
func (t Tree) members(known map[identity]bool) ([]process, error) {
	table, err := processes()
	if err != nil {
		return nil, fmt.Errorf("list processes: %w", err)
	}
	byPID := make(map[int]process, len(table))
	for _, p := range table {
		byPID[p.pid] = p
	}
	var spared []int
	if t.Spare != nil {
		spared = t.Spare()
	}

	type standing int
	const outside, inside, exempt standing = 1, 2, 3
	standings := map[int]standing{t.Supervisor: outside}
	var judge func(pid int) standing
	judge = func(pid int) standing {
		p, ok := byPID[pid]
		if !ok {
			return outside
		}
		if s := standings[pid]; s != 0 {
			return s
		}
		standings[pid] = outside // the table is not one instant's, so it could hold a cycle
		s := judge(p.parent)
		// The supervisor's children in its own session are its own commands, not the agent's.
		adopted := t.Supervisor != 0 && p.parent == t.Supervisor && p.session != t.Supervisor
		if s == outside && (adopted || known[p.identity] || slices.Contains(environment(pid), t.Mark)) {
			s = inside
		}
		if s == inside && (slices.Contains(spared, pid) || t.Independent(arguments(pid), environment(pid))) {
			s = exempt
		}
		standings[pid] = s
		return s
	}
	above := map[int]bool{}
	for _, pid := range spared {
		for pid = byPID[pid].parent; judge(pid) == inside && !above[pid]; pid = byPID[pid].parent {
			above[pid] = true
		}
	}
	for i := range table {
		table[i].aboveSpared = above[table[i].pid]
	}
	return slices.DeleteFunc(table, func(p process) bool { return p.zombie || judge(p.pid) != inside }), nil
}

// PIDs lists the tree's processes.
func (t Tree) PIDs() (pids []int, err error) {
	members, err := t.members(nil)
	for _, p := range members {
		pids = append(pids, p.pid)
	}
	return pids, err
}

// HoldsSelf reports whether the calling process is in the tree.
func (t Tree) HoldsSelf() bool {
	t.Spare = nil
	pids, _ := t.PIDs() // End reports the same failure
	return slices.Contains(pids, os.Getpid())
}

// End asks the tree's processes to end, and kills those that do not.
func (t Tree) End() error {
	begun := time.Now()
	known := map[identity]bool{}
	var sent syscall.Signal
	for {
		members, err := t.members(known)
		if err != nil || len(members) == 0 {
			return err
		}
		signal := syscall.SIGTERM
		elapsed := time.Since(begun)
		switch {
		case elapsed >= giveUpAfter:
			return fmt.Errorf("process %d survived SIGKILL", members[0].pid)
		case elapsed >= killAfter:
			signal = syscall.SIGKILL
		case elapsed >= hangUpAfter:
			signal = syscall.SIGHUP
		}
		for _, p := range members {
			known[p.identity] = true
			switch {
			case p.aboveSpared, signal == syscall.SIGKILL:
				// Asked politely, an agent would kill the commands that it is running.
				Signal(p.pid, syscall.SIGKILL)
			case signal != sent:
				// Only once, so that what a process runs to clean up can finish.
				Signal(p.pid, signal)
			}
		}
		sent = signal
		time.Sleep(scanInterval)
	}
}

// Signal signals a process, unless it has already gone.
func Signal(pid int, signal syscall.Signal) {
	if p, err := os.FindProcess(pid); err == nil {
		_ = p.Signal(signal)
		_ = p.Release()
	}
}
