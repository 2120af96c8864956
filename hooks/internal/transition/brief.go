package transition

import (
	"slices"
	"strings"

	"kangentic/schema"
)

// verdictRule keeps each verdict inside a sentence, so that an agent which repeats its prompt gives none.
const verdictRule = "This is one stage of a pipeline. " +
	"End each reply with a line that is only `VERDICT: success` if the stage's work is done and right, " +
	"or only `VERDICT: failure` if it is not, after saying why. The verdict moves the card; do not move it yourself."

// Brief is what a run's agent is told besides the task.
func Brief(column schema.Column, definition schema.Definition, setback *schema.Event) string {
	parts := []string{stage(column)}
	if definition.Body != "" {
		// A person has approved these words as instructions, so they are not escaped.
		parts = append(parts, strings.TrimSpace(definition.Body))
	}
	if setback != nil {
		parts = append(parts, Setback(setback))
	}
	return strings.Join(append(parts, verdictRule), "\n\n")
}

func stage(column schema.Column) string {
	return Element("stage", strings.TrimSpace(column.Name+"\n"+column.Description))
}

// NextStage sets a workflow's agent to work in a column that has no message for it.
// Without a message no turn would end, and only a turn's end moves the card on.
func NextStage(column schema.Column) string {
	return "Your task has moved on to another stage.\n" + stage(column) +
		"\nDo that stage's work on your own branch, if there is any. " +
		"Leave merging and pushing to a person. End your reply as before."
}

// LeavesAgentIdle is true of a plan that goes on with a conversation and tells it nothing.
func LeavesAgentIdle(steps []Step) bool {
	return slices.ContainsFunc(steps, continuesWithoutBrief) && !slices.ContainsFunc(steps, sendsEnterMessage)
}

func continuesWithoutBrief(s Step) bool {
	if s.Action == StartSession {
		return s.Launch.Resume != "" && s.Launch.Brief == ""
	}
	return s.Action == KeepSession
}

func sendsEnterMessage(s Step) bool {
	return s.Row != nil && s.Row.Group == schema.GroupEnter && s.Row.sendsMessage()
}

// Setback tells an agent why its card has come back.
func Setback(e *schema.Event) string {
	if e.Kind == schema.Rejected {
		return "A person rejected the work in " + schema.OneLine(e.From) + ".\n" + Element("rejection", e.Text)
	}
	return "The last run of this task failed.\n" + Element("failure", e.Text)
}

// WorkflowElement follows the task's envelope.
func WorkflowElement(title, brief string) string {
	lines := []string{"", "<workflow>", child("workflow", "title", schema.OneLine(title))}
	if strings.TrimSpace(brief) != "" {
		lines = append(lines, child("workflow", "brief", brief))
	}
	lines = append(lines, "</workflow>",
		"When your part is finished, end your reply with a line that is only `VERDICT: success`. "+
			"If a person must decide something, end it with a line that starts `Needs owner:`.")
	return strings.Join(lines, "\n")
}
