//go:build unix

package survival

import "strings"

// fact is an event, in the terms of the command that asked for it.
type fact struct{ by, task, event, value string }

// ledger counts facts: two moves may be alike.
type ledger map[fact]int

type logEntry struct {
	ID, Event, Task, Title, To, Text, By string
}

// value is what the command was given, for the events whose value the tests compare.
func (e logEntry) value() string {
	switch e.Event {
	case "created", "retitled":
		return e.Title
	case "moved":
		return e.To
	case "commented":
		return e.Text
	}
	return ""
}

// facts reads a clone's whole log.
func (c *clone) facts() ledger {
	c.t.Helper()
	facts := ledger{}
	for _, e := range ask[[]logEntry](c, "log") {
		by, _, _ := strings.Cut(e.By, " <")
		facts[fact{by, e.Task, e.Event, e.value()}]++
	}
	return facts
}

// missingFrom lists the facts that other lacks, or has less often.
func (l ledger) missingFrom(other ledger) []fact {
	var missing []fact
	for f, count := range l {
		if other[f] < count {
			missing = append(missing, f)
		}
	}
	return missing
}

// expectExactly fails if the board has more than is wanted, too.
func (c *clone) expectExactly(want ledger) {
	c.t.Helper()
	got := c.facts()
	lacks := want.missingFrom(got)
	excess := got.missingFrom(want)
	if len(lacks) > 0 || len(excess) > 0 {
		c.t.Fatalf("the board of %s lacks %v, and has in excess %v", c.name, lacks, excess)
	}
}

func (c *clone) expectFacts(acknowledged ledger) {
	c.t.Helper()
	if lost := acknowledged.missingFrom(c.facts()); len(lost) > 0 {
		c.t.Fatalf("the board of %s lacks %v", c.name, lost)
	}
}
