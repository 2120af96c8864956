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
			t.Logf("%d steps, %d commands, %d events", *steps, len(s.history), s.events)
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
}

type person struct {
	*clone
	sim    *simulation
	branch string
	// seen is the tasks that were on the board at the last look.
	seen map[string]bool
}

func newSimulation(t *testing.T, seed uint64) *simulation {
	s := &simulation{team: newTeam(t), random: rand.New(rand.NewPCG(seed, 0)), acknowledged: ledger{}}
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
	return &person{clone: s.clone(name), sim: s, branch: "main", seen: map[string]bool{}}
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
	p.sim.acknowledged[fact{p.name, task, event, value}]++
	p.sim.events++
}

// look checks that a person's own changes are all on their board. A change to a teammate's
// task may be out of sight with that task, if a force-push has dropped its creation.
func (p *person) look() {
	p.t.Helper()
	p.sim.history = append(p.sim.history, p.name+"$ kangentic log")
	facts := p.facts()
	clear(p.seen)
	for f := range facts {
		if f.event == "created" {
			p.seen[f.task] = true
		}
	}
	for _, f := range p.sim.acknowledged.missingFrom(facts) {
		mustShow := f.event == "created" || p.seen[f.task]
		if f.by == p.name && mustShow {
			p.t.Fatalf("the board of %s has lost %v", p.name, f)
		}
	}
}

// converge has everyone sync, on whatever branch they are. The second round only receives.
func (s *simulation) converge() {
	for _, p := range s.people {
		p.run("kangentic sync --all")
	}
	newcomer := s.clone("newcomer")
	want := newcomer.kangentic("export")
	for _, p := range s.people {
		p.run("kangentic sync")
		p.expectStatus("")
		p.expectSound()
		p.expectExactly(s.acknowledged)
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
