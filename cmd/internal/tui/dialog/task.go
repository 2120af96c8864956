package dialog

import (
	"fmt"
	"slices"
	"strings"

	"charm.land/huh/v2"

	"kangentic/gitboard"
	"kangentic/schema"
)

// TaskValues are what a form for a task holds.
type TaskValues struct {
	schema.TaskDocument
	// Agent is empty to leave the choice to the column, and Base for the default.
	Agent schema.AgentName
	Base  schema.Branch
}

// TaskFields are the fields of a form for a task.
type TaskFields struct {
	Fields []huh.Field
	// HasDescription is false if a text area would change the description, which is then left out.
	HasDescription bool

	values TaskValues
	labels string
	after  string
	base   string
}

// NewTaskFields returns fields that are filled in with values, and that offer a choice among agents.
func NewTaskFields(values TaskValues, agents []schema.AgentName) *TaskFields {
	values.Title = schema.OneLine(values.Title)
	values.Assignee = schema.OneLine(values.Assignee)
	f := &TaskFields{
		HasDescription: fitsTextArea(values.Description),
		values:         values,
		labels:         schema.OneLine(gitboard.JoinLabels(values.Labels)),
		after:          strings.Join(values.After, ", "),
		base:           schema.OneLine(string(values.Base)),
	}
	f.Fields = append(f.Fields, LineField("Title", &f.values.Title))
	if f.HasDescription {
		f.Fields = append(f.Fields, TextArea("Description", 5, &f.values.Description))
	}
	f.Fields = append(f.Fields,
		PriorityField(&f.values.Priority),
		shortField("Labels", "with commas between", &f.labels),
		shortField("Assignee", "nobody", &f.values.Assignee),
		agentField(&f.values.Agent, agents),
		shortField("Base", "the default branch", &f.base),
		shortField("After", "tasks that it waits for, by id or title, with commas between", &f.after),
	)
	return f
}

// shortField has its title and its text on one line, so that the form fits a small window. Hint shows while it is empty.
func shortField(title, hint string, value *string) huh.Field {
	return huh.NewInput().Title(fmt.Sprintf("%-9s", title)).Inline(true).Prompt("").Placeholder(hint).Value(value)
}

func agentField(value *schema.AgentName, agents []schema.AgentName) huh.Field {
	// A teammate may have pinned an agent that is unknown here, and the form must not change that by itself.
	if *value != "" && !slices.Contains(agents, *value) {
		agents = append(slices.Clone(agents), *value)
	}
	options := []huh.Option[schema.AgentName]{huh.NewOption[schema.AgentName]("the column's", "")}
	for _, agent := range agents {
		options = append(options, huh.NewOption(schema.OneLine(string(agent)), agent))
	}
	return ChoiceField("Agent", value, options...)
}

// Values returns what the fields hold now.
func (f *TaskFields) Values() TaskValues {
	values := f.values
	values.Labels = SplitLabels(f.labels)
	values.After = splitAtCommas[string](f.after)
	values.Base = schema.Branch(strings.TrimSpace(f.base))
	return values
}

// fitsTextArea reports whether a text area gives the text back as it was.
func fitsTextArea(text string) bool {
	const maxLines = 90 // a text area drops the lines past its own limit
	if text != schema.Printable(text) || strings.ContainsAny(text, "\t\uFFFD") {
		return false
	}
	return strings.Count(text, "\n") < maxLines && len(text) < maxTextBytes
}
