//go:build unix

package main

import (
	"fmt"
	"os"
	"text/tabwriter"
	"time"
)

// How many tasks each generated board has.
const (
	small  = 1_000
	medium = 10_000
	large  = 100_000
)

// command is a board command that is timed.
type command string

const (
	list   command = "list"
	show   command = "show"
	add    command = "add"
	move   command = "move"
	search command = "search"
)

var commands = []command{list, show, add, move, search}

// taskOfRun spreads the runs over a board's tasks.
func taskOfRun(run, tasks int) int { return run * 7 % tasks }

func (b bench) boardCommand(dir string, c command, tasks int) measure {
	return func(run int) sample {
		task := string(taskID(taskOfRun(run, tasks)))
		args := []string{string(c)}
		switch c {
		case list:
		case show:
			args = append(args, task)
		case add:
			args = append(args, fmt.Sprint("Added task ", run))
		case move:
			args = append(args, task, idleColumn)
		case search:
			args = append(args, words[3], words[17])
		}
		return b.run(dir, b.binary, args...)
	}
}

// series is the samples of one piece of work.
type series struct {
	measure measure
	// slow work runs in only a few of the rounds.
	slow    bool
	samples []sample
}

// boardSeries has a series for each command that is timed on one board.
type boardSeries map[command]*series

// limit is the most that we may take.
type limit struct {
	// ratio is our time over the other's.
	ratio float64
	// memoryMB is 0 for no limit.
	memoryMB float64
}

// target compares two series. other is nil if the peer was not given.
type target struct {
	work        string
	ours, other *series
	limit       limit
}

// suite is all the work that takes turns, and the targets that compare it.
type suite struct {
	bench   bench
	series  []*series
	targets []target
}

func (s *suite) add(m measure) *series {
	added := &series{measure: m}
	s.series = append(s.series, added)
	return added
}

func (s *suite) addSlow(m measure) *series {
	added := s.add(m)
	added.slow = true
	return added
}

func (s *suite) addBoard(dir string, tasks int, timed ...command) boardSeries {
	s.bench.run(dir, s.bench.binary, "status") // builds the cache
	board := boardSeries{}
	for _, c := range timed {
		board[c] = s.add(s.bench.boardCommand(dir, c, tasks))
	}
	return board
}

// addPeer returns nil if there is no peer.
func (s *suite) addPeer(peer string, tasks int) boardSeries {
	if peer == "" {
		return nil
	}
	dir := s.bench.peerBoard(tasks)
	board := boardSeries{}
	for _, c := range commands {
		board[c] = s.addSlow(s.bench.peerCommand(dir, peer, c, tasks))
	}
	return board
}

func (s *suite) expect(work string, ours, other *series, l limit) {
	s.targets = append(s.targets, target{work: work, ours: ours, other: other, limit: l})
}

// expectEach sets a target for each command that is timed on our board.
func (s *suite) expectEach(work string, ours, other boardSeries, l limit) {
	for _, c := range commands {
		if ours[c] != nil {
			s.expect(fmt.Sprintf("%s, %s", c, work), ours[c], other[c], l)
		}
	}
}

func (s *suite) run(rounds int) {
	const slowRuns = 3
	slowEvery := (rounds + slowRuns - 1) / slowRuns
	for round := range rounds {
		for _, work := range s.series {
			if !work.slow || round%slowEvery == 0 {
				work.samples = append(work.samples, work.measure(round))
			}
		}
	}
}

func (b bench) targets(peer string, rounds int) {
	s := &suite{bench: b}
	remotes := map[int]string{}
	warm := map[int]boardSeries{}
	cold := map[int]*series{}
	for _, tasks := range []int{small, medium, large} {
		remotes[tasks] = b.remote(tasks)
		timed := commands
		if tasks == large {
			timed = []command{show, add, move}
		}
		warm[tasks] = s.addBoard(b.clone(remotes[tasks], fmt.Sprint("plain", tasks)), tasks, timed...)
		cold[tasks] = s.addSlow(func(int) sample { return b.firstCommand(remotes[tasks]) })
	}

	smallPeer := s.addPeer(peer, small)
	mediumPeer := s.addPeer(peer, medium)
	s.expectEach("1000 tasks, against Backlog.md", warm[small], smallPeer, limit{ratio: 1.0 / 60, memoryMB: 40})
	s.expectEach("10000 tasks, against Backlog.md", warm[medium], mediumPeer, limit{ratio: 1.0 / 250, memoryMB: 80})
	s.expectEach("100000 tasks, against 1000", warm[large], warm[small], limit{ratio: 3})

	threeSeconds := &series{samples: []sample{{wall: 3 * time.Second}}}
	s.expect("first command, 10000 tasks, against 3 s", cold[medium], threeSeconds, limit{ratio: 1})
	s.expect("first command, 10000 tasks, against 1000", cold[medium], cold[small], limit{ratio: 12})
	s.expect("first command, 100000 tasks, against 10000", cold[large], cold[medium], limit{ratio: 12})

	pulled := s.add(b.afterPull(remotes[medium], medium))
	s.expect("show after a pull, 10000 tasks, against a warm one", pulled, warm[medium][show], limit{ratio: 3})

	emptyProgram := build(b.root, "kangentic/cmd/bench/empty")
	version := s.add(b.repeat(b.root, "version"))
	empty := s.add(func(int) sample { return b.run(b.root, emptyProgram) })
	s.expect("version, against an empty cobra program", version, empty, limit{ratio: 4})

	manyFiles := s.addBoard(b.withManyFiles(remotes[small]), small, commands...)
	s.expectEach("100000 files, against none", manyFiles, warm[small], limit{ratio: 1.5})

	manyRefs := s.addBoard(b.withManyRefs(remotes[small]), small, commands...)
	s.expectEach("5000 refs, against none", manyRefs, warm[small], limit{ratio: 1.5})

	busyDir, stopSessions := b.withSessions(remotes[small])
	busy := s.addBoard(busyDir, small, commands...)
	s.expectEach("50 live sessions, against none", busy, warm[small], limit{ratio: 2})

	s.run(rounds)
	printTargets(s.targets)
	stopSessions()
}

func printTargets(targets []target) {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "work\tms\tpeak MB\tother ms\tpeak MB\tratio\tlimit\t")
	for _, t := range targets {
		ours := summarize(t.ours.samples)
		fmt.Fprintf(table, "%s\t%.1f\t%.0f\t", t.work, milliseconds(ours.wall), ours.peakMB)
		if t.other == nil {
			fmt.Fprintln(table, "\t\t\t\tno -peer")
			continue
		}
		other := summarize(t.other.samples)
		ratio := ours.wall.Seconds() / other.wall.Seconds()
		tooLarge := t.limit.memoryMB > 0 && ours.peakMB > t.limit.memoryMB
		outcome := "holds"
		if ratio > t.limit.ratio || tooLarge {
			outcome = "MISSED"
		}
		fmt.Fprintf(table, "%.1f\t%.0f\t%s\t%s\t%s\n",
			milliseconds(other.wall), other.peakMB, formatRatio(ratio), formatRatio(t.limit.ratio), outcome)
	}
	check(table.Flush())
}

func formatRatio(ratio float64) string {
	if ratio < 0.1 {
		return fmt.Sprintf("1/%.0f", 1/ratio)
	}
	return fmt.Sprintf("%.2f", ratio)
}
