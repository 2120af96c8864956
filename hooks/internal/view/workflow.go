package view

import (
	"fmt"
	"strings"
	"unicode"

	"kangentic/gitboard"
	"kangentic/schema"
)

// Workflow is a set of tasks that start each other.
type Workflow struct {
	ID      schema.TaskID `json:"id"`
	ShortID string        `json:"shortId"`
	Title   string        `json:"title"`
	Brief   string        `json:"brief"`
	State   WorkflowState `json:"state"`
	// Local is true if this clone is the one that starts its tasks.
	Local bool `json:"local"`
	// Tasks come each after those that it waits for.
	Tasks []Member `json:"tasks"`
}

// Member is a task of a workflow.
type Member struct {
	Task
	// Route names the columns that it goes through.
	Route []string `json:"route"`
	// WaitsFor has a sentence for each of Waits.
	WaitsFor []string `json:"waitsFor"`
	// Waits says what keeps it from starting or moving on.
	Waits []Wait `json:"waits"`
}

// WorkflowState is how a workflow stands.
type WorkflowState string

// A workflow that was started is finished while all its tasks are in Done.
const (
	WorkflowNotStarted WorkflowState = "not started"
	WorkflowRunning    WorkflowState = "running"
	WorkflowPaused     WorkflowState = "paused"
	WorkflowFinished   WorkflowState = "finished"
)

// WorkflowStateOf says how a workflow with these tasks stands.
func WorkflowStateOf(workflow gitboard.Card, members []gitboard.Card) WorkflowState {
	switch {
	case workflow.Run.State == "":
		return WorkflowNotStarted
	case allDone(members):
		return WorkflowFinished
	case workflow.Run.State == gitboard.Running:
		return WorkflowRunning
	}
	return WorkflowPaused
}

func allDone(cards []gitboard.Card) bool {
	for i := range cards {
		if cards[i].Column.Role != schema.RoleDone {
			return false
		}
	}
	return true
}

// Mermaid draws the workflow as a flowchart.
func (w Workflow) Mermaid() string {
	var chart strings.Builder
	chart.WriteString("flowchart LR\n")
	for _, task := range w.Tasks {
		fmt.Fprintf(&chart, "  t_%s[\"%s<br>%s\"]\n", task.ID, mermaidLabel(task.Title), mermaidLabel(task.Column))
	}
	for _, task := range w.Tasks {
		for _, blocker := range task.After {
			fmt.Fprintf(&chart, "  t_%s --> t_%s\n", blocker, task.ID)
		}
	}
	return chart.String()
}

// mermaidLabel writes each character that could be Mermaid's or HTML's syntax as its number.
func mermaidLabel(text string) string {
	var label strings.Builder
	for _, r := range schema.OneLine(text) {
		isPlain := r > unicode.MaxASCII || unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" ,.-", r)
		if isPlain {
			label.WriteRune(r)
		} else {
			fmt.Fprintf(&label, "#%d;", r)
		}
	}
	return label.String()
}
