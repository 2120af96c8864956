package layout

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"kangentic/schema"
)

// Row is an automation with the moment at which it runs.
type Row struct {
	schema.Automation
	// When is in words, such as "on enter".
	When string
}

// Rows lists a column's automations, group by group.
func Rows(column schema.Column) []Row {
	var rows []Row
	add := func(when string, group []schema.Automation) {
		for _, automation := range group {
			rows = append(rows, Row{Automation: automation, When: when})
		}
	}
	add("on enter", column.Automations.OnEnter)
	add("on turn end", column.Automations.OnTurnEnd)
	add("on exit", column.Automations.OnExit)
	return rows
}

func rowDifference(before, after schema.Column) []string {
	was := Rows(before)
	is := Rows(after)
	sameName := func(a, b Row) bool { return strings.EqualFold(a.Name, b.Name) }
	onlyRenamed := func(a, b Row) bool {
		a.Name = b.Name
		return reflect.DeepEqual(a, b)
	}
	pairs, removed := pair(was, is, sameName, onlyRenamed)
	var lines []string
	reordered := map[string]bool{}
	last := map[string]int{}
	for _, p := range pairs {
		if p.at < 0 {
			lines = append(lines, fmt.Sprintf("add automation %q: %s", p.after.Name, p.after.sentence()))
			continue
		}
		lines = append(lines, rowChanges(p.before, p.after)...)
		if when := p.after.When; when == p.before.When {
			if p.at < last[when] {
				reordered[when] = true
			}
			last[when] = p.at
		}
	}
	for _, row := range removed {
		lines = append(lines, fmt.Sprintf("remove automation %q", row.Name))
	}
	for _, when := range slices.Sorted(maps.Keys(reordered)) {
		group := slices.DeleteFunc(slices.Clone(is), func(row Row) bool { return row.When != when })
		names := quoteEach(group, func(row Row) string { return row.Name }, ", ")
		lines = append(lines, fmt.Sprintf("reorder the automations %s: %s", when, names))
	}
	return lines
}

func rowChanges(before, after Row) []string {
	var lines []string
	if before.Name != after.Name {
		lines = append(lines, fmt.Sprintf("rename automation %q to %q", before.Name, after.Name))
	}
	subject := fmt.Sprintf("automation %q", after.Name)
	switch {
	case after.Enabled && !before.Enabled:
		lines = append(lines, "switch on "+subject)
	case before.Enabled && !after.Enabled:
		lines = append(lines, "switch off "+subject)
	}
	if before.When != after.When {
		lines = append(lines, fmt.Sprintf("%s now runs %s, not %s", subject, after.When, before.When))
	}
	if before.Type != after.Type {
		lines = append(lines, fmt.Sprintf("%s now %s (before, it %s)", subject, after.action(), before.action()))
	} else {
		changes := changedKeys(before.AutomationFields, after.AutomationFields, "headers")
		lines = append(lines, prefixed(subject+": ", changes)...)
		lines = append(lines, prefixed(subject+", headers: ", changedKeys(before.Headers, after.Headers))...)
	}
	if !sameGuards(before, after) {
		lines = append(lines, fmt.Sprintf("%s now runs %s (before: %s)", subject, after.guards(), before.guards()))
	}
	return lines
}

func sameGuards(a, b Row) bool {
	return reflect.DeepEqual(a.Condition, b.Condition) && reflect.DeepEqual(a.Filter, b.Filter) &&
		a.MaxRuns == b.MaxRuns
}

const unguarded = "every time"

func (r Row) sentence() string {
	sentence := r.When + ", " + r.action()
	if guards := r.guards(); guards != unguarded {
		sentence += ", " + guards
	}
	if !r.Enabled {
		sentence += " (switched off)"
	}
	return sentence
}

func (r Row) action() string {
	switch r.Type {
	case schema.AutomationSendMessage:
		if r.Mode == schema.MessageDeferred {
			return "sends the message " + quote(r.Message) + " once the turn is over"
		}
		return "sends the message " + quote(r.Message)
	case schema.AutomationRunScript:
		return "runs the script " + quote(r.Script)
	case schema.AutomationWebhook:
		return "calls the webhook " + r.Method + " " + quote(r.URL)
	case schema.AutomationNotify:
		return "shows the notification " + quote(r.Title+": "+r.Body)
	case schema.AutomationSpawnAgent:
		return "starts the agent with the prompt " + quote(r.PromptTemplate)
	case schema.AutomationMove:
		action := "moves the card to the next column"
		if r.TargetColumn != "" {
			action = "moves the card to " + quote(r.TargetColumn)
		}
		if r.Message != "" {
			action += " with the message " + quote(r.Message)
		}
		return action
	}
	return "runs " + string(r.Type) + with(settings(schema.AutomationFields{}, r.AutomationFields))
}

func (r Row) guards() string {
	var conditions, wanted, excluded []string
	anyOf := func(lead string, texts []string) {
		if len(texts) > 0 {
			conditions = append(conditions, lead+quoteEach(texts, func(text string) string { return text }, " or "))
		}
	}
	for _, pattern := range r.Condition.Patterns {
		if pattern.Exclude {
			excluded = append(excluded, pattern.Text)
		} else {
			wanted = append(wanted, pattern.Text)
		}
	}
	text := "the last line"
	if r.Condition.FromUser {
		text = "the person's message"
	}
	anyOf("the priority is ", r.Filter.Priorities)
	anyOf("the task has the label ", r.Filter.Labels)
	anyOf(text+" matches ", wanted)
	anyOf(text+" does not match ", excluded)
	if r.Condition.Checks != "" {
		conditions = append(conditions, "the checks say "+string(r.Condition.Checks))
	}
	if r.Condition.Agent != "" {
		conditions = append(conditions, "an agent finds that "+quote(r.Condition.Agent))
	}
	var guards []string
	if len(conditions) > 0 {
		guards = append(guards, "if "+strings.Join(conditions, " and "))
	}
	if r.MaxRuns == 1 {
		guards = append(guards, "once for each task")
	} else if r.MaxRuns > 1 {
		guards = append(guards, fmt.Sprintf("at most %d times for each task", r.MaxRuns))
	}
	if len(guards) == 0 {
		return unguarded
	}
	return strings.Join(guards, ", ")
}
