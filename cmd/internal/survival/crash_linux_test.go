package survival

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

var kills = flag.Int("kills", 1, "kills of each kind of command")

// agent outlives its terminal, and so does a child in a session of its own, so only a sweep ends them.
const agent = `trap '' HUP
setsid sleep 3600 &
kangentic activity done --message ready
while read -r message; do kangentic activity done --message "$message"; done
wait
`

// TestKills kills each kind of command at random moments.
// The next command starts at once, while any git that the dead one started may still run.
func TestKills(t *testing.T) {
	t.Parallel()
	for name, round := range map[string]func(*crasher){
		"add":        (*crasher).add,
		"move":       (*crasher).move,
		"commit":     (*crasher).commit,
		"sync":       (*crasher).sync,
		"apply":      (*crasher).apply,
		"create":     (*crasher).createWorktree,
		"remove":     (*crasher).removeWorktree,
		"supervisor": (*crasher).supervisor,
	} {
		t.Run(name, func(t *testing.T) {
			c := newCrasher(t)
			for c.kills < *kills {
				round(c)
				c.expectFacts(c.acknowledged)
				c.expectSound()
				c.rounds++
				if c.rounds%25 == 0 { // a young repository takes paths that an old one does not
					c.renew()
				}
			}
			t.Logf("%d kills in %d rounds", c.kills, c.rounds)
		})
	}
}

// crasher is a clone whose commands get killed.
type crasher struct {
	*clone
	teammate      *clone
	random        *rand.Rand
	acknowledged  ledger
	kills, rounds int
	// window is how long the command under test is thought to take.
	window time.Duration
	// card is the task that the rounds are about, and work the files that its agent has left uncommitted.
	card task
	work []string
}

func newCrasher(t *testing.T) *crasher {
	c := &crasher{random: rand.New(rand.NewPCG(*firstSeed, 0)), window: 100 * time.Millisecond}
	c.startTeam(t)
	return c
}

func (c *crasher) startTeam(t *testing.T) {
	tm := newTeam(t)
	tm.endProcessesLater()
	c.clone = tm.clone("ann")
	c.teammate = nil
	c.acknowledged = ledger{}
	c.card = task{}
	c.work = nil
}

func (c *crasher) renew() {
	c.awaitEnd("a process", anyProcess)
	c.startTeam(c.t)
}

// killAtRandom calls kill at a random moment unless wait returns first. It fits the window to the command as it goes.
func (c *crasher) killAtRandom(kill func(), wait func() result) result {
	began := time.Now()
	killed := make(chan struct{})
	timer := time.AfterFunc(time.Duration(c.random.Float64()*float64(c.window)), func() {
		defer close(killed)
		kill()
	})
	r := wait()
	if timer.Stop() {
		c.window = time.Since(began)
	} else {
		<-killed
		c.window += c.window / 10
	}
	return r
}

// startAlone starts kangentic in a session of its own, so that its process group can be killed.
func (c *crasher) startAlone(args ...string) (*exec.Cmd, func() result) {
	ownSession := func(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }
	return c.start(ownSession, "kangentic", args...)
}

// interrupt runs a command and may kill it. It reports whether the command was acknowledged instead.
func (c *crasher) interrupt(args ...string) bool {
	c.t.Helper()
	cmd, wait := c.startAlone(args...)
	wholeGroup := c.kills%2 == 1
	r := c.killAtRandom(func() { killNow(cmd, wholeGroup) }, wait)
	if wasKilled(r) {
		c.kills++
		return false
	}
	c.must(r)
	return true
}

// killNow is for a command that leads a process group.
func killNow(cmd *exec.Cmd, wholeGroup bool) {
	// Signal 0 fails once the process has been waited for, after which its id could be another's.
	if wholeGroup && cmd.Process.Signal(syscall.Signal(0)) == nil {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
	}
	_ = cmd.Process.Kill() // it may have ended
}

func wasKilled(r result) bool {
	exit, ok := errors.AsType[*exec.ExitError](r.err)
	return ok && !exit.Exited()
}

func (c *crasher) addCard(by *clone) task {
	c.t.Helper()
	added := by.add(c.unique("task"))
	c.acknowledged[fact{by.name, added.ID, "created", added.Title}]++
	return added
}

func (c *crasher) add() {
	title := c.unique("task")
	if c.interrupt("add", title) {
		added := ask[task](c.clone, "show", title)
		c.acknowledged[fact{c.name, added.ID, "created", title}]++
	}
	c.addCard(c.clone)
}

func (c *crasher) move() {
	card := c.addCard(c.clone)
	if c.interrupt("move", card.ID, "Ready") {
		c.acknowledged[fact{c.name, card.ID, "moved", "Ready"}]++
	}
	c.kangentic("move", card.ID, "Review")
	c.acknowledged[fact{c.name, card.ID, "moved", "Review"}]++
}

const stagedWork = "A  staged"

func (c *crasher) stageWork() {
	c.write("staged", "The person's own work\n")
	c.git("add", "staged")
}

func (c *crasher) commit() {
	c.stageWork()
	c.addCard(c.clone)
	c.interrupt("commit")
	if c.random.IntN(2) == 0 {
		c.addCard(c.clone)
	}
	c.kangentic("commit")
	c.awaitEnd("git", anyProcess)
	c.expectStatus(stagedWork)
	c.git("push", "--quiet")
	c.expectShared()
}

func (c *crasher) sync() {
	if c.teammate == nil {
		c.teammate = c.team.clone("bob")
	}
	c.stageWork()
	if c.random.IntN(3) == 0 {
		c.addCard(c.teammate)
		c.teammate.kangentic("sync")
	}
	c.addCard(c.clone)
	c.interrupt("sync")
	c.kangentic("sync")
	c.awaitEnd("git", anyProcess)
	c.expectStatus(stagedWork)
	c.git("pull", "--quiet", "--ff-only")
	c.expectShared()
}

// expectShared looks at the remote through a new clone.
func (c *crasher) expectShared() {
	c.t.Helper()
	newcomer := c.team.clone(c.unique("newcomer"))
	newcomer.expectFacts(c.acknowledged)
	check(c.t, os.RemoveAll(newcomer.dir))
}

func (c *crasher) apply() {
	card := c.addCard(c.clone)
	column := c.unique("Column")
	const format = `{"version": 1, "columns": [{"name": "To Do", "role": "todo"}, {"name": %q, "autoSpawn": false}]}`
	c.write("kangentic.json", fmt.Sprintf(format, column))
	c.git("commit", "--quiet", "--all", "--message", "Change the layout")
	applied := c.interrupt("apply", "--yes")
	status := ask[struct{ LayoutPending bool }](c.clone, "status")
	if status.LayoutPending {
		if applied {
			c.t.Fatal("the layout is still pending after apply")
		}
		c.kangentic("apply", "--yes")
	}
	c.kangentic("move", card.ID, column)
	c.expectStatus("")
}

// takeCard sets up the agent, and now and then goes on to a task that has had no worktree.
func (c *crasher) takeCard() {
	if c.card.ID == "" {
		script := filepath.Join(c.root, "agent.sh")
		check(c.t, os.WriteFile(script, []byte(agent), 0o600))
		c.kangentic("config", "set", "agent.custom.stubborn", fmt.Sprintf(`["sh", %q]`, script))
		c.kangentic("config", "set", "agent.default", "stubborn")
	}
	if c.card.ID == "" || c.rounds%3 == 2 {
		c.card = c.addCard(c.clone)
		c.work = nil
	}
}

// resumeWork starts the agent, looks for all its earlier work, and does some more in its name.
func (c *crasher) resumeWork() {
	c.t.Helper()
	c.kangentic("move", c.card.ID, "Executing")
	c.kangentic("spawn", c.card.ID)
	idle := ask[task](c.clone, "wait", c.card.ID, "--state", "idle")
	worktree := &clone{team: c.team, name: "worktree", dir: idle.Worktree}
	var untracked []string
	for _, name := range slices.Sorted(slices.Values(c.work)) {
		untracked = append(untracked, "?? "+name)
	}
	worktree.expectStatus(strings.Join(untracked, "\n"))
	file := c.unique("work")
	worktree.write(file, "An agent's work\n")
	c.work = append(c.work, file)
}

// finish ends a round with no process left.
func (c *crasher) finish() {
	c.t.Helper()
	c.kangentic("move", c.card.ID, "Done")
	c.expectAgentsKnown()
	c.awaitEnd("a process of a task in Done", anyProcess)
	c.expectStatus("")
}

// expectAgentsKnown runs one command.
// An agent that was running before must then be on the board, or end with no further help.
func (c *crasher) expectAgentsKnown() {
	c.t.Helper()
	agents := c.processes(func(p process) bool { return p.task() != "" })
	for _, card := range ask[[]task](c.clone, "list", "--all") {
		if card.Session != nil && !slices.Contains([]string{"suspended", "exited", "failed"}, card.Session.State) {
			agents = slices.DeleteFunc(agents, func(p process) bool { return p.task() == card.ID })
		}
	}
	c.awaitEnd("an agent that the board does not know of", func(p process) bool {
		return slices.ContainsFunc(agents, func(unknown process) bool { return unknown.pid == p.pid })
	})
}

func (c *crasher) createWorktree() {
	c.takeCard()
	c.interrupt("move", c.card.ID, "Executing")
	c.expectAgentsKnown()
	c.resumeWork()
	c.finish()
}

func (c *crasher) removeWorktree() {
	c.takeCard()
	c.resumeWork()
	c.interrupt("move", c.card.ID, "Done")
	c.expectAgentsKnown()
	c.resumeWork()
	c.finish()
}

// supervisor kills one while it starts an agent, delivers a message or stops.
func (c *crasher) supervisor() {
	c.takeCard()
	c.resumeWork()
	const commands = `kangentic pause $0 && kangentic resume $0 && kangentic send $0 hello`
	_, wait := c.start(nil, "sh", "-c", commands, c.card.ID)
	killed := false
	r := c.killAtRandom(func() {
		for _, p := range c.processes(process.isSupervisor) {
			if err := syscall.Kill(p.pid, syscall.SIGKILL); err == nil {
				killed = true
			}
		}
	}, wait)
	if killed {
		c.kills++
	} else {
		c.must(r)
	}
	c.expectAgentsKnown()
	c.resumeWork()
	c.finish()
}
