//go:build unix

package main

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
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

// agents times the start of an agent and the answer to a turn's end, and measures a supervisor.
func (b bench) agents(runs int) {
	project := b.newAgentProject()
	var bare, start, reaction []sample
	for run := range runs {
		branch := fmt.Sprint("bare", run)
		folder := filepath.Join(b.root, branch)
		bare = append(bare, b.run(project.dir, "git", "worktree", "add", "--quiet", "-b", branch, folder))
		times := project.oneTask()
		start = append(start, times.start)
		reaction = append(reaction, times.reaction)
	}
	fmt.Printf("\nAgents, in a repository of %d files (medians of %d):\n", sourceFiles, runs)
	fmt.Printf("  git worktree add: %d ms\n", summarize(bare).wall.Milliseconds())
	fmt.Printf("  from move to the agent's process: %d ms\n", summarize(start).wall.Milliseconds())
	fmt.Printf("  from a turn's end to its automation: %d ms\n", summarize(reaction).wall.Milliseconds())
	if usage, measured := project.floodSupervisor(); measured {
		fmt.Printf("  a supervisor after 100 MB of output: %d MB at its peak, then %s of CPU in %s idle\n",
			usage.peakMB, usage.cpu, idleWatch)
	}
}

// agentProject is a repository whose agent and automation write a line to a pipe when they run.
type agentProject struct {
	bench   bench
	dir     string
	pipe    *os.File
	signals *bufio.Scanner
	tasks   int
}

func (b bench) newAgentProject() *agentProject {
	path := filepath.Join(b.root, "signals")
	check(syscall.Mkfifo(path, 0o600))
	pipe, err := os.OpenFile(path, os.O_RDWR, 0)
	check(err)
	return &agentProject{bench: b, dir: b.agentRepository(), pipe: pipe, signals: bufio.NewScanner(pipe)}
}

// awaitSignal returns the next line in the pipe, and when it came.
func (p *agentProject) awaitSignal() (string, time.Time) {
	check(p.pipe.SetReadDeadline(time.Now().Add(10 * time.Minute)))
	p.signals.Scan()
	check(p.signals.Err())
	return p.signals.Text(), time.Now()
}

func (p *agentProject) run(args ...string) { p.bench.run(p.dir, p.bench.binary, args...) }

// start does not wait for the command, since a signal may come before the command ends.
func (p *agentProject) start(args ...string) (wait func()) {
	var running sync.WaitGroup
	running.Go(func() { p.run(args...) })
	return running.Wait
}

// startAgent adds a task and moves it to the agent's column. supervisor is a process id.
func (p *agentProject) startAgent() (task, supervisor string, took sample) {
	p.tasks++
	task = fmt.Sprintf("task %d.", p.tasks)
	p.run("add", task)
	began := time.Now()
	wait := p.start("move", task, "work")
	supervisor, started := p.awaitSignal()
	wait()
	return task, supervisor, sample{wall: started.Sub(began)}
}

type agentTimes struct{ start, reaction sample }

// oneTask takes a new task through one turn of its agent, and on to Done.
func (p *agentProject) oneTask() agentTimes {
	task, _, start := p.startAgent()
	wait := p.start("send", task, "echo end >>$HOME/signals; kangentic activity done")
	_, ended := p.awaitSignal()
	_, reacted := p.awaitSignal()
	wait()
	p.run("move", task, "done")
	return agentTimes{start: start, reaction: sample{wall: reacted.Sub(ended)}}
}

// floodSupervisor has an agent print 100 MB, and measures its supervisor once the agent has gone quiet.
func (p *agentProject) floodSupervisor() (usage idleUsage, measured bool) {
	const flood = "yes 'a line of output, of the length that a build log has' | head -c 100000000"
	task, supervisor, _ := p.startAgent()
	wait := p.start("send", task, flood+"; echo flooded >>$HOME/signals")
	p.awaitSignal()
	wait()
	usage, measured = measureIdle(supervisor)
	p.run("move", task, "done")
	return usage, measured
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
	agent := fmt.Sprintf(`["sh", "-c", %q, "{{prompt}}"]`, agentScript)
	b.run(dir, b.binary, "config", "set", "agent.custom.bench", agent)
	b.run(dir, b.binary, "config", "set", "agent.default", "bench")
	return dir
}
