//go:build unix

package main

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"
)

const (
	sourceFiles = 1000
	agentLayout = `{"version": 1, "columns": [{"name": "Work", "automations": {"onTurnEnd": [
  {"name": "Signal", "type": "run_script", "script": "echo row >>$HOME/signals"}]}}]}`
	// The agent says when it starts and which process supervises it, then runs each message as a command.
	agentScript = `echo $PPID >>$HOME/signals; while read -r line; do eval "$line"; done`
)

// agents times the start of an agent and the answer to a turn's end, and weighs a supervisor.
func (b bench) agents(runs int) {
	dir := b.agentRepository()
	check(syscall.Mkfifo(filepath.Join(b.root, "signals"), 0o600))
	pipe, err := os.OpenFile(filepath.Join(b.root, "signals"), os.O_RDWR, 0)
	check(err)
	signals := bufio.NewScanner(pipe)
	await := func() (string, time.Time) {
		check(pipe.SetReadDeadline(time.Now().Add(10 * time.Minute)))
		signals.Scan()
		check(signals.Err())
		return signals.Text(), time.Now()
	}
	kangentic := func(args ...string) (done chan struct{}) {
		done = make(chan struct{})
		go func() {
			b.run(dir, b.binary, args...)
			close(done)
		}()
		return done
	}

	var bare, start, react []sample
	for run := range runs {
		task := fmt.Sprintf("task %d.", run)
		bare = append(bare, b.run(dir, "git", "worktree", "add", "--quiet", "-b", fmt.Sprint("bare", run), filepath.Join(b.root, fmt.Sprint("bare", run))))
		<-kangentic("add", task)
		began := time.Now()
		moved := kangentic("move", task, "work")
		supervisor, started := await()
		<-moved
		sent := kangentic("send", task, "echo end >>$HOME/signals; kangentic activity done")
		_, ended := await()
		_, reacted := await()
		<-sent
		start = append(start, sample{wall: started.Sub(began)})
		react = append(react, sample{wall: reacted.Sub(ended)})
		if run == runs-1 {
			sent = kangentic("send", task, "yes 'a line of output, of the length that a build log has' | head -c 100000000; echo flooded >>$HOME/signals")
			await()
			<-sent
			defer reportSupervisor(supervisor)()
		}
		<-kangentic("move", task, "done")
	}
	fmt.Printf("\nAgents, in a repository of %d files (medians of %d):\n", sourceFiles, runs)
	fmt.Printf("  git worktree add: %d ms\n  from move to the agent's process: %d ms\n  from a turn's end to its automation: %d ms\n",
		summarize(bare).wall.Milliseconds(), summarize(start).wall.Milliseconds(), summarize(react).wall.Milliseconds())
}

func (b bench) agentRepository() string {
	dir := filepath.Join(b.root, "agents")
	for file := range sourceFiles {
		path := filepath.Join(dir, strconv.Itoa(file%30), fmt.Sprint(file, ".txt"))
		check(os.MkdirAll(filepath.Dir(path), 0o700))
		check(os.WriteFile(path, []byte(strings.Repeat(fmt.Sprintln("line of file", file), 300)), 0o600))
	}
	check(os.WriteFile(filepath.Join(dir, "kangentic.json"), []byte(agentLayout), 0o600))
	b.run(dir, "sh", "-c", "git init --quiet && git add . && git commit --quiet --message Start")
	b.run(dir, b.binary, "apply", "--yes")
	b.run(dir, b.binary, "config", "set", "agent.custom.bench", fmt.Sprintf(`["sh", "-c", %q, "{{prompt}}"]`, agentScript))
	b.run(dir, b.binary, "config", "set", "agent.default", "bench")
	return dir
}

const idleWatch = 10 * time.Second

// weigh returns the CPU time that a process takes in idleWatch, once it has settled, and its peak memory. It needs Linux's /proc.
func weigh(pid string) (idle time.Duration, peakMB int, measured bool) {
	const settle, tick = 5 * time.Second, 10 * time.Millisecond
	used := func() time.Duration {
		_, stat, _ := strings.Cut(readProc(pid, "stat"), ") ")
		fields := append(strings.Fields(stat), make([]string, 13)...)
		user, _ := strconv.Atoi(fields[11])
		system, _ := strconv.Atoi(fields[12])
		return time.Duration(user+system) * tick
	}
	time.Sleep(settle)
	before := used()
	time.Sleep(idleWatch)
	peakMB, measured = peakOf(pid)
	return used() - before, peakMB, measured
}

func peakOf(pid string) (megabytes int, measured bool) {
	_, peak, _ := strings.Cut(readProc(pid, "status"), "VmHWM:")
	var kilobytes int
	_, err := fmt.Sscan(peak, &kilobytes)
	return kilobytes / 1024, err == nil
}

func readProc(pid, name string) string {
	data, _ := os.ReadFile(filepath.Join("/proc", pid, name))
	return string(data)
}

// reportSupervisor measures a supervisor whose agent has gone quiet, and returns what prints the result.
func reportSupervisor(pid string) (report func()) {
	idle, peakMB, measured := weigh(pid)
	return func() {
		if measured {
			fmt.Printf("  a supervisor after 100 MB of output: %d MB at its peak, then %s of CPU in %s idle\n", peakMB, idle, idleWatch)
		}
	}
}
