//go:build unix

package survival

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

var (
	seeds = flag.Uint64("seeds", 1, "how many simulations to run")
	steps = flag.Int("steps", 100, "steps in each simulation")
)

func TestSimulation(t *testing.T) {
	t.Parallel()
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) {
			s := newSimulation(t, seed)
			for range *steps {
				s.step()
			}
			s.converge()
			t.Logf("%d steps, %d commands, %d events, %d tasks announced as removed, %d renames mistaken by git",
				*steps, len(s.history), s.events, len(s.announced), s.mistakenRenames)
		})
	}
}

// simulation is three people who use the board and git at random, and a host that lands their branches.
type simulation struct {
	*team
	random *rand.Rand
	people []*person
	host   *person
	// tasks is in the order of creation, so that a seed picks the same ones whatever their ids.
	tasks        []string
	acknowledged ledger
	events       int
	attachments  []string
	history      []string
	// monthsLeft is how far the clock is behind.
	monthsLeft int
	// announced is the tasks that anyone was told of as removed.
	announced       map[string]bool
	mistakenRenames int
}

type person struct {
	*clone
	sim    *simulation
	branch string
	// seen is the tasks that were on the board at the last look.
	seen map[string]bool
	// own is what this clone has acknowledged.
	own ledger
}

func newSimulation(t *testing.T, seed uint64) *simulation {
	s := &simulation{team: newTeam(t), random: rand.New(rand.NewPCG(seed, 0)), acknowledged: ledger{}}
	s.announced = map[string]bool{}
	s.setClockBack(12)
	s.people = []*person{s.newPerson("ann"), s.newPerson("bob"), s.newPerson("cy")}
	s.host = s.newPerson("host")
	s.people[1].git("config", "pull.rebase", "true")
	if seed%4 == 0 {
		s.people[2].kangentic("hooks", "install")
	}
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("repeat with -seed %d -steps %d; the commands were:\n%s",
				seed, *steps, strings.Join(s.history, "\n"))
		}
	})
	return s
}

func (s *simulation) newPerson(name string) *person {
	return &person{clone: s.clone(name), sim: s, branch: "main", seen: map[string]bool{}, own: ledger{}}
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func (s *simulation) oneIn(n int) bool { return s.random.IntN(n) == 0 }

func (s *simulation) step() {
	p := pick(s.random, s.people...)
	total := 0
	for _, action := range actions {
		total += action.weight
	}
	roll := s.random.IntN(total)
	for _, action := range actions {
		roll -= action.weight
		if roll < 0 {
			action.do(p)
			break
		}
	}
	// Looking refreshes the cache, so a look after every step
	// would hide what goes wrong when git moves twice unseen.
	if s.oneIn(8) {
		p.look()
	}
}

// run fails the test if the command does, unless for one of the excuses. It reports whether the command worked.
func (p *person) run(line string, excuses ...string) bool {
	p.t.Helper()
	r := p.record(line)
	if mistakenRename.MatchString(r.stdout + r.stderr) {
		r = p.repeatWithoutRenames(line)
	}
	unexcused := r.err != nil && !slices.ContainsFunc(excuses, r.says)
	if unexcused || r.says("CONFLICT") {
		p.t.Fatal(r)
	}
	return r.err == nil
}

func (p *person) record(line string) result {
	words := strings.Fields(line)
	r := p.try(words[0], words[1:]...)
	entry := r.line
	if r.err != nil {
		entry += " # refused"
	}
	p.sim.history = append(p.sim.history, entry)
	return r
}

func (p *person) acknowledge(task, event, value string) {
	f := fact{p.name, task, event, value}
	p.sim.acknowledged[f]++
	p.own[f]++
	p.sim.events++
}

// look checks that nothing has left a person's board unannounced, and returns the tasks that they are told of.
func (p *person) look() map[string]bool {
	p.t.Helper()
	p.sim.history = append(p.sim.history, p.name+"$ kangentic log; kangentic status")
	facts := p.facts()
	clear(p.seen)
	for f := range facts {
		if f.event == "created" {
			p.seen[f.task] = true
		}
	}
	announced := p.announced()
	for _, f := range p.own.missingFrom(facts) {
		// A change to a teammate's task may be out of sight with that task, if a force-push has dropped its creation.
		mustShow := f.event == "created" || p.seen[f.task]
		if mustShow && !announced[f.task] {
			p.t.Fatalf("the board of %s has lost %v, and does not say so", p.name, f)
		}
	}
	for _, task := range p.tasksEverOnMain() {
		if !p.seen[task] && !announced[task] {
			p.t.Fatalf("the board of %s lacks task %s, which main has held, and does not say so", p.name, task)
		}
	}
	return announced
}

// converge has everyone recover and sync, on whatever branch they are. The second round only receives.
func (s *simulation) converge() {
	for _, p := range s.people {
		p.fetch()
		p.recoverRemoved()
		p.run("kangentic sync --all")
	}
	newcomer := s.clone("newcomer")
	want := newcomer.kangentic("export")
	for _, p := range s.people {
		p.run("kangentic sync")
		p.expectStatus("")
		p.expectSound()
		p.expectExactly(s.acknowledged)
		if announced := p.look(); len(announced) > 0 {
			s.t.Fatalf("%s is still told of a removal:\n%s", p.name, p.kangentic("recover", "--dry-run", "--json"))
		}
		if got := p.kangentic("export"); got != want {
			s.t.Fatalf("the board of %s is\n%s\nand that of a new clone is\n%s", p.name, got, want)
		}
		if unshared := ask[struct{ Unshared int }](p.clone, "status").Unshared; unshared != 0 {
			s.t.Fatalf("%s still has %d unshared changes", p.name, unshared)
		}
	}
	found := newcomer.try("git", "grep", "-h", "^attachment", "--", ".gitboard/attachments") // fails if there is none
	shared := strings.Fields(found.stdout)
	for _, content := range s.attachments {
		if !slices.Contains(shared, content) {
			s.t.Fatalf("%s has not reached the remote", content)
		}
	}
}
