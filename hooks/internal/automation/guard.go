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
}

// Obstacle says why a row must not run, or is empty. It leaves out the condition in words, which takes an agent.
func Obstacle(row schema.Automation, o Occasion) string {
	priorities := row.Filter.Priorities
	labels := row.Filter.Labels
	switch {
	case !row.Enabled:
		return "it is switched off"
	case len(priorities) > 0 && !slices.ContainsFunc(priorities, func(name string) bool { return strings.EqualFold(name, string(o.Card.Priority)) }):
		return "its filter wants the priority " + strings.Join(priorities, " or ")
	case len(labels) > 0 && !slices.ContainsFunc(labels, func(name string) bool { return o.Card.HasLabel(schema.Label(name)) }):
		return "its filter wants the label " + strings.Join(labels, " or ")
	case row.MaxRuns > 0 && o.Runs >= row.MaxRuns:
		return fmt.Sprintf("it has reached maxRuns (%d) for this task", row.MaxRuns)
	case o.RanThisVisit:
		return "it has already run since the card arrived"
	case len(row.Condition.Patterns) == 0:
		return ""
	}
	// A pattern that held the reply would match any reply.
	variables := maps.Clone(o.Variables)
	delete(variables, "agentReply")
	if !row.Condition.FromUser {
		if runs, _ := judgeText(row.Condition.Patterns, o.Reply, variables); !runs {
			return fmt.Sprintf("the reply's last line (%q) does not fit its pattern", gitboard.Excerpt(finalLine(o.Reply)))
		}
		return ""
	}
	runs := false
	for _, message := range slices.Backward(o.UserMessages) {
		allows, hit := judgeText(row.Condition.Patterns, message, variables)
		runs = runs || allows
		if hit { // the newest that any pattern matches decides
			runs = allows
			break
		}
	}
	if !runs {
		return "no message of yours in this turn fits its pattern"
	}
	return ""
}
