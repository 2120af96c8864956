package message

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"kangentic/gitboard"
	"kangentic/schema"
)

const (
	mostListed = 30
	// listedTitle is the width of a title in the body.
	listedTitle = 50
	// mostNamed is how many tasks a subject names for one deed.
	mostNamed = 3
	// leastTitle is the width below which a title in a subject says too little.
	leastTitle = 20
)

// OfEvents describes a board commit that holds the events, and perhaps a change to the layout.
func OfEvents(events []schema.Event, withLayout bool) Message {
	if len(events) == 0 {
		return Message{Summary: "update the layout", BoardOnly: true}
	}
	story := story{groups: groupByDeed(events), withLayout: withLayout}
	m := Message{Summary: story.within(subjectWidth), BoardOnly: true, shorten: story.within}
	for i := range min(len(events), mostListed) {
		e := &events[i]
		m.Details = append(m.Details, fmt.Sprintf("%s %s: %s", e.Task, cut(e.Title, listedTitle), gitboard.Sentence(e)))
	}
	if more := len(events) - mostListed; more > 0 {
		m.Details = append(m.Details, fmt.Sprintf("and %d more", more))
	}
	return m
}

// deed is what happened to a task: the words before its title, and those after.
type deed struct {
	verb, rest string
	// weight chooses among several deeds to one task.
	weight int
}

func deedOf(e *schema.Event) deed {
	switch e.Kind {
	case schema.Deleted:
		return deed{verb: "delete", weight: 4}
	case schema.Restored:
		return deed{verb: "restore", weight: 4}
	case schema.Created:
		return deed{verb: "add", weight: 3}
	case schema.Canceled:
		return deed{verb: "cancel", weight: 2}
	case schema.Moved:
		return deed{verb: "move", rest: " to " + e.To, weight: 2}
	case schema.Blocked:
		return deed{verb: "block", weight: 2}
	}
	if verb, known := lesserVerbs[e.Kind]; known {
		return deed{verb: verb, weight: 1}
	}
	return deed{verb: "update"}
}

var lesserVerbs = map[schema.EventKind]string{
	schema.Retitled:    "rename",
	schema.Described:   "describe",
	schema.Prioritized: "set the priority of",
	schema.Assigned:    "assign",
	schema.Labeled:     "label",
	schema.Linked:      "link",
	schema.Attached:    "attach a file to",
	schema.Commented:   "comment on",
	schema.Resolved:    "resolve a thread of",
	schema.Reopened:    "reopen a thread of",
	schema.Reordered:   "reorder",
	schema.RunStarted:  "start a run of",
	schema.RunFinished: "finish a run of",
	schema.Approved:    "approve",
	schema.Rejected:    "reject",
}

// group is the tasks to which the same thing happened.
type group struct {
	deed
	titles []string
}

// groupByDeed gives each task its weightiest deed, and puts the weightiest group first.
func groupByDeed(events []schema.Event) []group {
	var tasks []schema.TaskID
	deeds := map[schema.TaskID]deed{}
	titles := map[schema.TaskID]string{}
	for i := range events {
		e := &events[i]
		before, seen := deeds[e.Task]
		if !seen {
			tasks = append(tasks, e.Task)
		}
		if next := deedOf(e); next.weight >= before.weight {
			deeds[e.Task] = next
		}
		titles[e.Task] = cmp.Or(e.Title, titles[e.Task], string(e.Task))
	}

	var groups []group
	for _, task := range tasks {
		at := slices.IndexFunc(groups, func(g group) bool { return g.deed == deeds[task] })
		if at < 0 {
			at = len(groups)
			groups = append(groups, group{deed: deeds[task]})
		}
		groups[at].titles = append(groups[at].titles, titles[task])
	}
	slices.SortStableFunc(groups, func(a, b group) int { return cmp.Compare(b.weight, a.weight) })
	return groups
}

// story is all that a subject could tell.
type story struct {
	groups     []group
	withLayout bool
}

// detail is how much of a story is told.
type detail struct{ groups, named, titleWidth int }

// within tells as much as fits. It first shortens titles, then names fewer tasks, and then leaves deeds out.
func (s story) within(width int) string {
	var text string
	for groups := min(len(s.groups), mostNamed); groups > 0; groups-- {
		for named := mostNamed; named > 0; named-- {
			for titleWidth := width; titleWidth >= leastTitle; titleWidth-- {
				text = s.tell(detail{groups: groups, named: named, titleWidth: titleWidth})
				if length(text) <= width {
					return text
				}
			}
		}
	}
	return text
}

func (s story) tell(d detail) string {
	var parts []string
	for _, g := range s.groups[:d.groups] {
		parts = append(parts, g.verb+" "+g.names(d)+g.rest)
	}
	untold := 0
	for _, g := range s.groups[d.groups:] {
		untold += len(g.titles)
	}
	if untold > 0 {
		parts = append(parts, "change "+gitboard.Count(untold, "other task"))
	}
	if s.withLayout {
		parts = append(parts, "update the layout")
	}
	return strings.Join(parts, "; ")
}

func (g group) names(d detail) string {
	var names []string
	for _, title := range g.titles[:min(len(g.titles), d.named)] {
		names = append(names, `"`+cut(title, d.titleWidth)+`"`)
	}
	if more := len(g.titles) - len(names); more > 0 {
		names = append(names, fmt.Sprintf("%d more", more))
	}
	last := len(names) - 1
	if last == 0 {
		return names[0]
	}
	return strings.Join(names[:last], ", ") + " and " + names[last]
}
