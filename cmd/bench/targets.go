//go:build unix

package main

import (
	"fmt"
	"os"
	"slices"
	"text/tabwriter"
	"time"
)

// The sizes of the boards.
const small, medium, large = 1_000, 10_000, 100_000

// command is a board command that is timed.
type command string

const list, show, add, move, search command = "list", "show", "add", "move", "search"

var commands = []command{list, show, add, move, search}

func (b bench) command(c command, run, tasks int) []string {
	task := string(taskID(run * 7 % tasks))
	return slices.Concat([]string{b.binary, string(c)}, map[command][]string{
		show: {task}, add: {fmt.Sprint("Added task ", run)}, move: {task, idleColumn}, search: {words[3], words[17]},
	}[c])
}

// contender is a process that takes turns with the others. A slow one sits out most rounds.
type contender struct {
	next    func(run int) sample
	slow    bool
	samples []sample
}

type race []*contender

func (r *race) enter(slow bool, next func(run int) sample) *contender {
	*r = append(*r, &contender{next: next, slow: slow})
	return (*r)[len(*r)-1]
}

func (r race) run(rounds int) {
	const slowRuns = 3
	for round := range rounds {
		for _, c := range r {
			if !c.slow || round%((rounds+slowRuns-1)/slowRuns) == 0 {
				c.samples = append(c.samples, c.next(round))
			}
		}
	}
}

// target compares two contenders: ours may take at most limit times the other's time, and memoryMB if that is set.
type target struct {
	work        string
	ours, other *contender
	limit       float64
	memoryMB    float64
}

func (b bench) targets(peer string, rounds int) {
	var r race
	var targets []target
	process := func(dir string, slow bool, argv func(run int) []string) *contender {
		return r.enter(slow, func(run int) sample { return b.run(dir, argv(run)[0], argv(run)[1:]...) })
	}
	board := func(dir string, tasks int, timed ...command) map[command]*contender {
		b.run(dir, b.binary, "status")
		contenders := map[command]*contender{}
		for _, c := range timed {
			contenders[c] = process(dir, false, func(run int) []string { return b.command(c, run, tasks) })
		}
		return contenders
	}
	compare := func(work string, ours, others map[command]*contender, limit, memoryMB float64) {
		for _, c := range commands {
			if ours[c] != nil {
				targets = append(targets, target{
					work:     fmt.Sprintf("%s, %s", c, work),
					ours:     ours[c],
					other:    others[c],
					limit:    limit,
					memoryMB: memoryMB,
				})
			}
		}
	}
	remotes := map[int]string{}
	plain := map[int]map[command]*contender{}
	cold := map[int]*contender{}
	for _, tasks := range []int{small, medium, large} {
		remotes[tasks] = b.remote(tasks)
		timed := commands
		if tasks == large {
			timed = []command{show, add, move}
		}
		plain[tasks] = board(b.clone(remotes[tasks], fmt.Sprint("plain", tasks)), tasks, timed...)
		cold[tasks] = r.enter(true, func(int) sample { return b.firstCommand(remotes[tasks]) })
	}
	for _, aim := range []struct{ tasks, faster, memoryMB int }{{small, 60, 40}, {medium, 250, 80}} {
		theirs := map[command]*contender{}
		if peer != "" {
			dir := b.peerBoard(aim.tasks)
			for _, c := range commands {
				theirs[c] = process(dir, true, func(run int) []string { return peerCommand(peer, c, run, aim.tasks) })
			}
		}
		compare(fmt.Sprintf("%d tasks, against Backlog.md", aim.tasks), plain[aim.tasks], theirs, 1/float64(aim.faster), float64(aim.memoryMB))
	}
	compare("100000 tasks, against 1000", plain[large], plain[small], 3, 0)
	empty := build(b.root, "kangentic/cmd/bench/empty")
	targets = append(targets,
		target{
			work:     "first command, 10000 tasks, against 3 s",
			ours:     cold[medium],
			other:    &contender{samples: []sample{{wall: 3 * time.Second}}},
			limit:    1,
			memoryMB: 0,
		},
		target{
			work:     "first command, 10000 tasks, against 1000",
			ours:     cold[medium],
			other:    cold[small],
			limit:    12,
			memoryMB: 0,
		},
		target{
			work:     "first command, 100000 tasks, against 10000",
			ours:     cold[large],
			other:    cold[medium],
			limit:    12,
			memoryMB: 0,
		},
		target{
			work:     "show after a pull, 10000 tasks, against a warm one",
			ours:     r.enter(false, b.afterPull(remotes[medium])),
			other:    plain[medium][show],
			limit:    3,
			memoryMB: 0,
		},
		target{
			work:     "version, against an empty cobra program",
			ours:     process(b.root, false, func(int) []string { return []string{b.binary, "version"} }),
			other:    process(b.root, false, func(int) []string { return []string{empty} }),
			limit:    4,
			memoryMB: 0,
		})
	compare("100000 files, against none", board(b.withManyFiles(remotes[small]), small, commands...), plain[small], 1.5, 0)
	compare("5000 refs, against none", board(b.withManyRefs(remotes[small]), small, commands...), plain[small], 1.5, 0)
	busy, stop := b.withSessions(remotes[small])
	compare("50 live sessions, against none", board(busy, small, commands...), plain[small], 2, 0)
	r.run(rounds)
	printTargets(targets)
	stop()
}

func printTargets(targets []target) {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "work\tms\tpeak MB\tother ms\tpeak MB\tratio\tlimit\t")
	ratio := func(r float64) string {
		if r < 0.1 {
			return fmt.Sprintf("1/%.0f", 1/r)
		}
		return fmt.Sprintf("%.2f", r)
	}
	for _, t := range targets {
		ours := summarize(t.ours.samples)
		fmt.Fprintf(table, "%s\t%.1f\t%.0f\t", t.work, ours.wall.Seconds()*1000, ours.peakMB)
		if t.other == nil {
			fmt.Fprintln(table, "\t\t\t\tno -peer")
			continue
		}
		other := summarize(t.other.samples)
		verdict := "holds"
		took := ours.wall.Seconds() / other.wall.Seconds()
		if took > t.limit || t.memoryMB > 0 && ours.peakMB > t.memoryMB {
			verdict = "MISSED"
		}
		fmt.Fprintf(table, "%.1f\t%.0f\t%s\t%s\t%s\n", other.wall.Seconds()*1000, other.peakMB, ratio(took), ratio(t.limit), verdict)
	}
	check(table.Flush())
}
