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
	group           int
	zombie          bool
	stopped         bool // by a signal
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
	// Independent reports whether a process with this argv and environment,
	// and its descendants, have a life of their own.
	Independent func(argv, env []string) bool
}

// members returns the tree's living processes. Those in known stay members
// even after the parent that tied them to the tree has gone.
func (t Tree) members(known map[identity]bool) ([]process, error) {
	table, err := processes()
	if err != nil {
		return nil, fmt.Errorf("list processes: %w", err)
	}
	s := newScan(t, table, known)
	aboveSpared := s.ancestorsOfSpared()
	var members []process
	for _, p := range table {
		if !p.zombie && s.membershipOf(p.pid) == inside {
			p.aboveSpared = aboveSpared[p.pid]
			members = append(members, p)
		}
	}
	return members, nil
}

// membership is how a process stands to a tree.
type membership int

const (
	outside membership = iota
	inside
	exempt // it descends from the tree, but is spared or independent, or descends from such a process
)

// A scan works out which processes of one listing belong to a tree.
type scan struct {
	tree    Tree
	byPID   map[int]process
	known   map[identity]bool
	spared  []int
	decided map[int]membership
}

func newScan(tree Tree, table []process, known map[identity]bool) *scan {
	s := &scan{
		tree:    tree,
		byPID:   make(map[int]process, len(table)),
		known:   known,
		decided: map[int]membership{tree.Supervisor: outside},
	}
	for _, p := range table {
		s.byPID[p.pid] = p
	}
	if tree.Spare != nil {
		s.spared = tree.Spare()
	}
	return s
}

func (s *scan) membershipOf(pid int) membership {
	p, listed := s.byPID[pid]
	if !listed {
		return outside
	}
	if m, ok := s.decided[pid]; ok {
		return m
	}
	s.decided[pid] = outside // the table is not one instant's, so it could hold a cycle
	m := s.membershipOf(p.parent)
	if m == outside && s.isRoot(p) {
		m = inside
	}
	if m == inside && s.isExempt(pid) {
		m = exempt
	}
	s.decided[pid] = m
	return m
}

// isRoot reports whether a process is in the tree although its parent is not.
func (s *scan) isRoot(p process) bool {
	supervisor := s.tree.Supervisor
	// The supervisor's children in its own session are its own commands, not the agent's.
	adopted := supervisor != 0 && p.parent == supervisor && p.session != supervisor
	return adopted || s.known[p.identity] || slices.Contains(environment(p.pid), s.tree.Mark)
}

func (s *scan) isExempt(pid int) bool {
	return slices.Contains(s.spared, pid) || s.tree.Independent(arguments(pid), environment(pid))
}

// ancestorsOfSpared returns the members that a spared process descends from.
func (s *scan) ancestorsOfSpared() map[int]bool {
	ancestors := map[int]bool{}
	for _, spared := range s.spared {
		pid := s.byPID[spared].parent
		for s.membershipOf(pid) == inside && !ancestors[pid] {
			ancestors[pid] = true
			pid = s.byPID[pid].parent
		}
	}
	return ancestors
}

// PIDs lists the tree's processes.
func (t Tree) PIDs() ([]int, error) {
	members, err := t.members(nil)
	if err != nil {
		return nil, err
	}
	var pids []int
	for _, p := range members {
		pids = append(pids, p.pid)
	}
	return pids, nil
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
		if err != nil {
			return err
		}
		if len(members) == 0 {
			return nil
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
