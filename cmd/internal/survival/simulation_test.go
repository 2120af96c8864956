//go:build unix

package survival

import (
	"flag"
	"fmt"
	"maps"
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
	for _, name := range []string{"ann", "bob", "cy", "host"} {
		s.people = append(s.people, &person{clone: s.clone(name), sim: s, branch: "main", seen: map[string]bool{}})
	}
	s.people, s.host = s.people[:3], s.people[3]
	s.people[1].git("config", "pull.rebase", "true")
	if seed%4 == 0 {
		s.people[2].kangentic("hooks", "install")
	}
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("repeat with -seed %d -steps %d; the commands were:\n%s", seed, *steps, strings.Join(s.history, "\n"))
		}
	})
	return s
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func (s *simulation) oneIn(n int) bool { return s.random.IntN(n) == 0 }

func (s *simulation) step() {
	p, total := pick(s.random, s.people...), 0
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
	// Looking refreshes the cache, so a look after every step would hide what goes wrong when git moves twice unseen.
	if s.oneIn(8) {
		p.look()
	}
}

// run fails the test if the command does, unless for one of the excuses. It reports whether the command worked.
func (p *person) run(line string, excuses ...string) bool {
	p.t.Helper()
	r := p.record(line)
	if r.err != nil && !slices.ContainsFunc(excuses, r.says) || r.says("CONFLICT") {
		p.t.Fatal(r)
	}
	return r.err == nil
}

func (p *person) record(line string) result {
	words := strings.Fields(line)
	r := p.try(words[0], words[1:]...)
	p.sim.history = append(p.sim.history, r.line)
	if r.err != nil {
		p.sim.history[len(p.sim.history)-1] += " # refused"
	}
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
		p.seen[f.task] = p.seen[f.task] || f.event == "created"
	}
	for _, f := range p.sim.acknowledged.missingFrom(facts) {
		if f.by == p.name && (f.event == "created" || p.seen[f.task]) {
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
		if facts := p.facts(); !maps.Equal(facts, s.acknowledged) {
			s.t.Fatalf("the board of %s lacks %v, and has in excess %v", p.name, s.acknowledged.missingFrom(facts), facts.missingFrom(s.acknowledged))
		}
		if got := p.kangentic("export"); got != want {
			s.t.Fatalf("the board of %s is\n%s\nand that of a new clone is\n%s", p.name, got, want)
		}
		if unshared := ask[struct{ Unshared int }](p.clone, "status").Unshared; unshared != 0 {
			s.t.Fatalf("%s still has %d unshared changes", p.name, unshared)
		}
	}
	shared := strings.Fields(newcomer.try("git", "grep", "-h", "^attachment", "--", ".gitboard/attachments").stdout)
	for _, content := range s.attachments {
		if !slices.Contains(shared, content) {
			s.t.Fatalf("%s has not reached the remote", content)
		}
	}
}
