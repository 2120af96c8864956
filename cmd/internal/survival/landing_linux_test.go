package survival

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

var landingSeeds = flag.Int("landing-seeds", 1, "seeds of the race of landings")

// stages are git commands that only a landing under way runs, in their order. Each kill follows one of them.
var stages = []string{"fetch", "read-tree", "clean", "push", "merge", "branch"}

// TestLandings has three clones land ten tasks each on one remote, all at once, and kills their commands.
func TestLandings(t *testing.T) {
	t.Parallel()
	for seed := *firstSeed; seed < *firstSeed+uint64(*landingSeeds); seed++ {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) { raceLandings(t, seed) })
	}
}

func raceLandings(t *testing.T, seed uint64) {
	tm := newTeam(t)
	tm.endProcessesLater()
	tm.adoptChecks()
	var landers []*lander
	var jobs []job
	for i, name := range []string{"ann", "bob", "cy"} {
		strategy := []string{"--squash", "--rebase", "--merge"}[i]
		l := newLander(tm.clone(name), strategy, rand.New(rand.NewPCG(seed, uint64(i))))
		landers = append(landers, l)
		jobs = append(jobs, l.jobs...)
	}
	tm.awaitEnd("an agent", anyProcess)

	var running sync.WaitGroup
	for _, l := range landers {
		running.Go(func() {
			if err := l.landAll(); err != nil {
				t.Error(err)
			}
		})
	}
	running.Wait()
	tm.awaitEnd("what a killed command started", anyProcess)
	for _, l := range slices.Concat(landers, landers) {
		l.kangentic("sync")
	}

	tips := tm.expectBaseAlwaysPassed()
	landed := tm.expectOneOfEachContest(jobs)
	for _, l := range landers {
		l.expectStatus("")
		l.git("pull", "--quiet", "--ff-only")
		l.expectCards(jobs, landed)
		for _, j := range l.jobs {
			l.expectWorkKept(j, landed[j.ID])
		}
		l.expectSound()
	}
	tm.remote.expectSound()
	t.Logf("%d tasks landed, and the base had %d tips", len(landed), tips)
	expectKillsHit(t, landers)
}

func expectKillsHit(t *testing.T, landers []*lander) {
	t.Helper()
	var alone, groups, halfDone int
	for _, l := range landers {
		alone += l.kills - l.groupKills
		groups += l.groupKills
		halfDone += l.halfDone
	}
	t.Logf("%d kills of the process, %d of its group; %d left a landing half done", alone, groups, halfDone)
	if alone == 0 || groups == 0 || halfDone == 0 {
		t.Error("too few kills hit a landing to show anything")
	}
}

// lander is a clone that lands its tasks. Its methods run beside those of other clones, so they return their errors.
type lander struct {
	*clone
	random   *rand.Rand
	strategy string
	jobs     []job
	// kills counts the commands that died in a landing, and halfDone those that had announced it and not finished it.
	kills, groupKills, halfDone int
}

func newLander(c *clone, strategy string, random *rand.Rand) *lander {
	l := &lander{clone: c, random: random, strategy: strategy, jobs: tenJobs(c.name, strategy)}
	c.kangentic("apply", "--yes")
	for i := range l.jobs {
		c.do(&l.jobs[i])
	}
	return l
}

// landAll has a command killed after each stage, in a random order, and then lands until each task has its answer.
func (l *lander) landAll() error {
	// All clones begin with the same contest, so that each passes the checks before any has pushed.
	opener := slices.IndexFunc(l.jobs, func(j job) bool { return j.contest == "north" })
	first := l.jobs[opener : opener+1]
	if _, err := unsettled(first, l.try("kangentic", l.landArgs(first)...)); err != nil {
		return err
	}
	for _, stage := range l.random.Perm(len(stages)) {
		if err := l.landAndKill(stages[stage]); err != nil {
			return err
		}
		if l.random.IntN(2) == 0 {
			continue // the next command is `land` itself
		}
		if err := l.syncAndLook(); err != nil {
			return err
		}
	}
	// A task is tried again only if another clone has pushed five times meanwhile, so this ends.
	for left := l.jobs; len(left) > 0; {
		var err error
		if left, err = unsettled(left, l.try("kangentic", l.landArgs(left)...)); err != nil {
			return err
		}
	}
	return nil
}

// landArgs names the tasks in a random order, whether or not they have landed.
func (l *lander) landArgs(jobs []job) []string {
	args := []string{"land", "--push", "--commit", "--json", l.strategy}
	for _, i := range l.random.Perm(len(jobs)) {
		args = append(args, jobs[i].ID)
	}
	return args
}

// unsettled returns the jobs that lost every race for the base. No other refusal is expected.
func unsettled(jobs []job, r result) ([]job, error) {
	var line []struct{ Task, Outcome, Reason string }
	if err := json.Unmarshal([]byte(r.stdout), &line); err != nil || len(line) != len(jobs) {
		return nil, errors.New(r.String())
	}
	var left []job
	for _, answer := range line {
		switch {
		case slices.Contains([]string{"landed", "conflict", "checksFailed"}, answer.Outcome):
		case strings.Contains(answer.Reason, "try again when it is quieter"):
			left = append(left, jobs[slices.IndexFunc(jobs, func(j job) bool { return j.ID == answer.Task })])
		default:
			return nil, fmt.Errorf("%s: %s\n%s", r.line, answer.Reason, r.stderr)
		}
	}
	return left, nil
}

// landAndKill kills `land` a random moment after it has reached a stage. Git's trace tells when that is, so the
// kills fall alike on a fast machine and on a slow one.
func (l *lander) landAndKill(stage string) error {
	trace := filepath.Join(l.root, l.name+"-"+stage+".trace")
	delay := time.Duration(l.random.Float64() * float64(25*time.Millisecond))
	wholeGroup := l.kills%2 == 1
	cmd, wait := l.start(func(cmd *exec.Cmd) {
		cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
		cmd.Env = slices.Concat(cmd.Env, []string{"GIT_TRACE=" + trace})
		cmd.WaitDelay = time.Millisecond // the next command is not to wait for what this one has left running
	}, "kangentic", l.landArgs(l.jobs)...)
	ended := make(chan struct{})
	var killer sync.WaitGroup
	killer.Go(func() {
		if awaitStage(trace, stage, ended) {
			time.Sleep(delay)
			killNow(cmd, wholeGroup)
		}
	})
	r := wait()
	close(ended)
	killer.Wait()
	if !wasKilled(r) {
		return nil
	}
	l.kills++
	if wholeGroup {
		l.groupKills++
	}
	notes, err := filepath.Glob(filepath.Join(l.dir, ".git", "kangentic", "landing", "unfinished", "*.json"))
	if len(notes) > 0 {
		l.halfDone++
	}
	return err
}

// awaitStage is false if the command ends first.
func awaitStage(trace, stage string, ended <-chan struct{}) bool {
	retry := time.NewTicker(4 * time.Millisecond)
	defer retry.Stop()
	for {
		text, _ := os.ReadFile(trace) // there is none until git has run
		if strings.Contains(string(text), "built-in: git "+stage+" ") {
			return true
		}
		select {
		case <-retry.C:
		case <-ended:
			return false
		}
	}
}

// syncAndLook also holds the cards to the truth in the middle of the race.
func (l *lander) syncAndLook() error {
	if r := l.try("kangentic", "sync"); r.err != nil {
		return errors.New(r.String())
	}
	var cards []landingCard
	r := l.try("kangentic", "list", "--all", "--json")
	if err := json.Unmarshal([]byte(r.stdout), &cards); err != nil {
		return errors.New(r.String())
	}
	files := strings.Fields(l.remote.try("git", "ls-tree", "--name-only", "main").stdout)
	for _, card := range cards {
		saysLanded := card.Work.State == "landed" || card.Column == "Done"
		if saysLanded && !slices.Contains(files, job{task: card.task}.mark()) {
			return fmt.Errorf("for %s, %s is %s and in %s, but the base lacks it", l.name, card.Title, card.Work.State, card.Column)
		}
	}
	return nil
}
