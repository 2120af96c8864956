//go:build unix

package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"time"
)

const (
	// slowerLimit is the most that this tree's time may be of the other build's.
	slowerLimit = 1.05
	// rowTime ends a slow row before it has had all its runs.
	rowTime = 20 * time.Second

	rowFormat = "%-46s %5s %9s %9s %6s  %-14s %s\n"
)

// compare times this tree's build and another on copies of the same boards, and prints each row as it is done.
func (b bench) compare(otherBinary string, runs int) {
	// Each build has its own clones, since one would rebuild a cache that the other wrote in another version.
	ours := b.install("a", b.binary)
	other := b.install("b", otherBinary)
	fmt.Printf(rowFormat, "work", "runs", "ms", "other ms", "ratio", "95% interval", "")
	compareRows("no board", ours.startRows(), other.startRows(), runs)
	for _, tasks := range []int{small, medium} {
		remote := b.remote(tasks)
		compareRows(fmt.Sprint(tasks, " tasks"), ours.boardRows(remote, tasks), other.boardRows(remote, tasks), runs)
	}
	compareRows(fmt.Sprint(sourceFiles, " files"), ours.agentRows(), other.agentRows(), runs)
}

// install gives a build a home folder of its own. It copies the binary there, so that both builds start from a file
// that was written the same way, on the same disk.
func (b bench) install(name, binary string) bench {
	root := filepath.Join(b.root, name)
	check(os.MkdirAll(filepath.Join(root, "bin"), 0o700))
	installed := filepath.Join(root, "bin", "kangentic")
	b.run(".", "install", binary, installed)
	return newBench(root, installed)
}

// row is one piece of work, for one build.
type row struct {
	work    string
	measure measure
}

func (b bench) startRows() []row {
	return []row{{"version", b.repeat(b.root, "version")}}
}

// boardRows has the reads first, so that they see exactly that many tasks.
func (b bench) boardRows(remote string, tasks int) []row {
	dir := b.warmClone(remote, fmt.Sprint("plain", tasks))
	return []row{
		{"list", b.boardCommand(dir, list, tasks)},
		{"list --json", b.repeat(dir, "list", "--json")},
		{"show", b.boardCommand(dir, show, tasks)},
		{"search", b.boardCommand(dir, search, tasks)},
		{"MCP start", func(int) sample { return b.serverStart(dir) }},
		{"MCP list_tasks", func(int) sample { return b.secondCall(dir, toolCall{"list_tasks", "{}"}) }},
		{"live board's first frame", func(int) sample { return b.firstFrame(dir) }},
		{"move", b.boardCommand(dir, move, tasks)},
		{"add", b.boardCommand(dir, add, tasks)},
		{"show after a pull", b.afterPull(remote, tasks)},
		{"first command", func(int) sample { return b.firstCommand(remote) }},
	}
}

func (b bench) agentRows() []row {
	project := b.newAgentProject()
	return []row{
		{"move to the agent's process", func(int) sample { return project.oneTask().start }},
		{"turn's end to its automation", func(int) sample { return project.oneTask().reaction }},
	}
}

func compareRows(board string, ours, other []row, runs int) {
	for i, row := range ours {
		pairs := alternate(row.measure, other[i].measure, runs)
		printComparison(row.work+", "+board, pairs)
	}
}

// pair is two runs that followed each other, and so met much the same load.
type pair struct{ ours, other time.Duration }

// alternate lets each build go first in every second pair, since the second run finds warmer caches.
func alternate(ours, other measure, runs int) []pair {
	var pairs []pair
	deadline := time.Now().Add(rowTime)
	for run := 0; run < runs && time.Now().Before(deadline); run++ {
		var p pair
		if run%2 == 0 {
			p.ours = ours(run).wall
			p.other = other(run).wall
		} else {
			p.other = other(run).wall
			p.ours = ours(run).wall
		}
		pairs = append(pairs, p)
	}
	return pairs
}

func medians(pairs []pair) pair {
	var ours, other []time.Duration
	for _, p := range pairs {
		ours = append(ours, p.ours)
		other = append(other, p.other)
	}
	return pair{ours: median(ours), other: median(other)}
}

func (p pair) ratio() float64 { return p.ours.Seconds() / p.other.Seconds() }

// interval is a bootstrap: it draws as many pairs again at random, many times, and returns the middle 95% of the
// ratios that those draws give.
func interval(pairs []pair) (low, high float64) {
	const draws = 2000
	random := rand.New(rand.NewPCG(1, 1))
	ratios := make([]float64, draws)
	drawn := make([]pair, len(pairs))
	for draw := range ratios {
		for i := range drawn {
			drawn[i] = pairs[random.IntN(len(pairs))]
		}
		ratios[draw] = medians(drawn).ratio()
	}
	slices.Sort(ratios)
	const tail = draws / 40
	return ratios[tail], ratios[draws-1-tail]
}

func verdict(runs int, low, high float64) string {
	// With fewer, even the lowest and the highest run enclose the median less than 95% of the time.
	const fewestRuns = 6
	switch {
	case runs < fewestRuns:
		return "too few runs"
	case high <= slowerLimit:
		return "holds"
	case low > slowerLimit:
		return "SLOWER"
	}
	return "unclear"
}

func printComparison(work string, pairs []pair) {
	middle := medians(pairs)
	low, high := interval(pairs)
	fmt.Printf(rowFormat, work,
		fmt.Sprint(len(pairs)),
		fmt.Sprintf("%.2f", milliseconds(middle.ours)),
		fmt.Sprintf("%.2f", milliseconds(middle.other)),
		fmt.Sprintf("%.3f", middle.ratio()),
		fmt.Sprintf("%.3f to %.3f", low, high),
		verdict(len(pairs), low, high))
}
