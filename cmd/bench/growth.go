//go:build unix

package main

import (
	"fmt"
	"os"
	"text/tabwriter"
)

const (
	// growthFactor is how many times larger the second board of each case is.
	growthFactor = 10
	// growthLimit is the most that the larger board's time may be of the smaller's.
	growthLimit = 12
)

// growthCase is some work, timed on a board of one size and on one that is growthFactor times smaller.
type growthCase struct {
	size int
	// rows makes a board of a size, and returns the work to time on it. In each run the rows are timed in order.
	rows func(b bench, size int) []row
	// limit, if set, is the most that the second row may take of the first, on the larger board.
	limit float64
}

var growthCases = []growthCase{
	{size: 2000, rows: bench.readyChainRows, limit: readyLimit},
	{size: 2000, rows: bench.readySquashedRows, limit: readyLimit},
	{size: 500, rows: bench.workflowRows},
	{size: medium, rows: bench.logRows},
}

// growth prints how the cost of each case grows with its board.
func (b bench) growth(runs int) {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "work\tsize\tms\tsize\tms\tratio\tlimit\t")
	for _, c := range growthCases {
		smallSize := c.size / growthFactor
		smallRows := c.rows(b, smallSize)
		s := &suite{bench: b}
		smaller := s.addRows(smallRows)
		larger := s.addRows(c.rows(b, c.size))
		s.run(runs)
		for i, r := range smallRows {
			smallTime := summarize(smaller[i].samples).wall
			largeTime := summarize(larger[i].samples).wall
			ratio := largeTime.Seconds() / smallTime.Seconds()
			outcome := outcomeOf(ratio, growthLimit)
			fmt.Fprintf(table, "%s\t%d\t%.1f\t%d\t%.1f\t%.2f\t%d\t%s\n",
				r.work, smallSize, milliseconds(smallTime), c.size, milliseconds(largeTime), ratio, growthLimit, outcome)
		}
		if c.limit > 0 {
			firstTime := summarize(larger[0].samples).wall
			secondTime := summarize(larger[1].samples).wall
			ratio := secondTime.Seconds() / firstTime.Seconds()
			fmt.Fprintf(table, "%s, against the plain list\t%d\t%.1f\t%[2]d\t%.1[4]f\t%.2f\t%.0f\t%s\n", smallRows[1].work,
				c.size, milliseconds(firstTime), milliseconds(secondTime), ratio, c.limit, outcomeOf(ratio, c.limit))
		}
	}
	check(table.Flush())
}

func outcomeOf(ratio, limit float64) string {
	if ratio > limit {
		return "MISSED"
	}
	return "holds"
}

func (s *suite) addRows(rows []row) []*series {
	var added []*series
	for _, r := range rows {
		added = append(added, s.add(r.measure))
	}
	return added
}

func (b bench) logRows(tasks int) []row {
	dir := b.warmClone(b.remote(tasks), fmt.Sprint("log", tasks))
	return []row{{"log -n 20", b.repeat(dir, "log", "-n", "20")}}
}
