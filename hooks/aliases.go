package hooks

import (
	"kangentic/hooks/internal/automation"
	"kangentic/hooks/internal/exchange"
	"kangentic/hooks/internal/githook"
	"kangentic/hooks/internal/transition"
)

// These name the parts of internal packages that operations take or return, so that the rest of those packages can change.
type (
	// Step is one thing that a move does.
	Step = transition.Step
	// Launch is the agent that a move starts.
	Launch = transition.Launch
	// RunRecord is one automation's turn for one task.
	RunRecord = automation.Run
	// Message is an attempt to put words before a task's agent.
	Message = automation.Message
	// Delivery is how a Message stands.
	Delivery = automation.Delivery
	// ImportShape says how to take a Markdown file.
	ImportShape = exchange.Shape
	// GitHookName is one of git's hooks.
	GitHookName = githook.Name
	// GitHookCall is git calling a hook.
	GitHookCall = githook.Call
	// GitHookReach says whether git gets to one of kangentic's hooks.
	GitHookReach = githook.Reach
)

// The statuses of a RunRecord that did not succeed.
const (
	RunFailed  = automation.Failed
	RunSkipped = automation.Skipped
)

// Deliveries lists the ways in which a Message can stand.
func Deliveries() []Delivery {
	return []Delivery{automation.Delivered, automation.Queued, automation.Refused, automation.Undelivered}
}

// ImportShapes lists the ways to take a Markdown file.
func ImportShapes() []ImportShape { return []ImportShape{exchange.OneTask, exchange.Checklist} }
