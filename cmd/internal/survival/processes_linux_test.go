package survival

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// process is one that this test started, directly or not: no other has its home folder.
type process struct {
	pid       int
	args, env []string
}

func readList(pid int, name string) []string {
	data, _ := os.ReadFile(fmt.Sprintf("/proc/%d/%s", pid, name)) // empty once it has ended
	return strings.Split(string(data), "\x00")
}

func (tm *team) processes(wanted func(process) bool) []process {
	var found []process
	entries, err := os.ReadDir("/proc")
	check(tm.t, err)
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		env := readList(pid, "environ")
		if !slices.Contains(env, "HOME="+tm.home) {
			continue
		}
		p := process{pid: pid, args: readList(pid, "cmdline"), env: env}
		if wanted(p) {
			found = append(found, p)
		}
	}
	return found
}

// task is the one whose agent p is, or descends from.
func (p process) task() string {
	for _, pair := range p.env {
		if id, ok := strings.CutPrefix(pair, "KANGENTIC_TASK_ID="); ok {
			return id
		}
	}
	return ""
}

func (p process) isSupervisor() bool { return slices.Contains(p.args, "supervise") }

func (p process) String() string { return fmt.Sprint(p.pid, p.args) }

// awaitEnd waits until no such process is left. It polls, since only a parent is told of an end.
func (tm *team) awaitEnd(what string, wanted func(process) bool) {
	tm.t.Helper()
	deadline := time.After(timeLimit)
	retry := time.NewTicker(2 * time.Millisecond)
	defer retry.Stop()
	for {
		left := tm.processes(wanted)
		if len(left) == 0 {
			return
		}
		select {
		case <-retry.C:
		case <-deadline:
			tm.t.Fatalf("%s is still running: %v", what, left)
		}
	}
}

func anyProcess(process) bool { return true }

// endProcessesLater keeps a failed test from leaving an agent behind.
func (tm *team) endProcessesLater() {
	tm.t.Cleanup(func() {
		// Every look kills what it finds, since a process may start another before it dies.
		tm.awaitEnd("a killed process", func(p process) bool {
			err := syscall.Kill(p.pid, syscall.SIGKILL)
			return err == nil
		})
	})
}
