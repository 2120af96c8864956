package view

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"kangentic/gitboard"
	"kangentic/schema"
)

// WorkflowState is how a workflow stands.
type WorkflowState string

// The states.
const (
	WorkflowNotStarted WorkflowState = "not started"
	WorkflowRunning    WorkflowState = "running"
	WorkflowPaused     WorkflowState = "paused"
	WorkflowFinished   WorkflowState = "finished"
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
	Route    []string `json:"route"`
	WaitsFor []string `json:"waitsFor"`
}

// WorkflowStateOf says how a workflow with these tasks stands.
func WorkflowStateOf(workflow gitboard.Card, members []gitboard.Card) WorkflowState {
	switch {
	case workflow.Run.State == "":
		return WorkflowNotStarted
	case !slices.ContainsFunc(members, func(c gitboard.Card) bool { return c.Column.Role != schema.RoleDone }):
		return WorkflowFinished
	case workflow.Run.State == gitboard.Running:
		return WorkflowRunning
	}
	return WorkflowPaused
}

// Mermaid draws the workflow as a flowchart.
func (w Workflow) Mermaid() string {
	var chart strings.Builder
	chart.WriteString("flowchart LR\n")
	label := func(text string) (escaped string) {
		for _, r := range schema.OneLine(text) {
			if r < 0x80 && !strings.ContainsRune(" ,.-", r) && !unicode.IsLetter(r) && !unicode.IsDigit(r) {
				escaped += fmt.Sprintf("#%d;", r)
			} else {
				escaped += string(r)
			}
		}
		return escaped
	}
	for _, task := range w.Tasks {
		fmt.Fprintf(&chart, "  t_%s[\"%s<br>%s\"]\n", task.ID, label(task.Title), label(task.Column))
	}
	for _, task := range w.Tasks {
		for _, blocker := range task.After {
			fmt.Fprintf(&chart, "  t_%s --> t_%s\n", blocker, task.ID)
		}
	}
	return chart.String()
}
