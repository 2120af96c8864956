package automation

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"kangentic/gitboard"
	"kangentic/schema"
)

// Occasion is what a row's guards look at.
type Occasion struct {
	Card      gitboard.Card
	Variables schema.Variables
	// Reply and UserMessages are those of the turn that has ended, if one has.
	Reply        string
	UserMessages []string
	// Runs is how often the row has run for this task, and RanThisVisit whether it has since the card arrived.
	Runs         int
	RanThisVisit bool
	// Checks is how the task's checks stand, for a row that depends on that.
	Checks schema.ChecksGuard
}

// Obstacle says why a row must not run, or is empty. It leaves out the condition in words, which takes an agent.
func Obstacle(row schema.Automation, o Occasion) string {
	switch {
	case !row.Enabled:
		return "it is switched off"
	case !hasAnyPriority(o.Card, row.Filter.Priorities):
		return "its filter wants the priority " + strings.Join(row.Filter.Priorities, " or ")
	case !hasAnyLabel(o.Card, row.Filter.Labels):
		return "its filter wants the label " + strings.Join(row.Filter.Labels, " or ")
	case row.MaxRuns > 0 && o.Runs >= row.MaxRuns:
		return fmt.Sprintf("it has reached maxRuns (%d) for this task", row.MaxRuns)
	case o.RanThisVisit:
		return "it has already run since the card arrived"
	case row.Condition.Checks != "" && row.Condition.Checks != o.Checks:
		return fmt.Sprintf("its condition wants the checks to say %s, and they say %s", row.Condition.Checks, o.Checks)
	}
	return patternObstacle(row.Condition, o)
}

// hasAnyPriority is true if no priority is asked for.
func hasAnyPriority(card gitboard.Card, priorities []string) bool {
	isCards := func(name string) bool { return strings.EqualFold(name, string(card.Priority)) }
	return len(priorities) == 0 || slices.ContainsFunc(priorities, isCards)
}

// hasAnyLabel is true if no label is asked for.
func hasAnyLabel(card gitboard.Card, labels []string) bool {
	isCards := func(name string) bool { return card.HasLabel(schema.Label(name)) }
	return len(labels) == 0 || slices.ContainsFunc(labels, isCards)
}

func patternObstacle(condition schema.Condition, o Occasion) string {
	if len(condition.Patterns) == 0 {
		return ""
	}
	// A pattern that held the reply would match any reply.
	variables := maps.Clone(o.Variables)
	delete(variables, "agentReply")

	if condition.FromUser {
		if !messagesFit(condition.Patterns, o.UserMessages, variables) {
			return "no message of yours in this turn fits its pattern"
		}
		return ""
	}
	if fits, _ := textFits(condition.Patterns, o.Reply, variables); !fits {
		return fmt.Sprintf("the reply's last line (%q) does not fit its pattern", gitboard.Excerpt(finalLine(o.Reply)))
	}
	return ""
}

// messagesFit lets the newest message that any pattern matches decide.
func messagesFit(patterns []schema.TextPattern, messages []string, variables schema.Variables) bool {
	anyFits := false
	for _, message := range slices.Backward(messages) {
		fits, matched := textFits(patterns, message, variables)
		if matched {
			return fits
		}
		if fits {
			anyFits = true // the patterns only exclude, and none excludes this message
		}
	}
	return anyFits
}
