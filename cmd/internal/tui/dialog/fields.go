package dialog

import (
	"strings"

	"charm.land/huh/v2"

	"kangentic/gitboard"
	"kangentic/schema"
)

// TextArea is a field of several lines.
func TextArea(title string, lines int, value *string) huh.Field {
	return huh.NewText().Title(title).Lines(lines).ExternalEditor(false).Value(value)
}

// LineField is a field of one line.
func LineField(title string, value *string) huh.Field {
	return huh.NewInput().Title(title).Prompt("").Value(value)
}

// LabelsField is a field whose text SplitLabels reads.
func LabelsField(value *string) huh.Field { return LineField("Labels, with commas between", value) }

// SplitLabels reads labels that have commas between them.
func SplitLabels(text string) []schema.Label {
	var labels []schema.Label
	for label := range strings.SplitSeq(text, ",") {
		label = strings.TrimSpace(label)
		if label != "" {
			labels = append(labels, schema.Label(label))
		}
	}
	return labels
}

// PriorityField is a choice among the given options, and then the priorities.
func PriorityField(value *schema.Priority, options ...huh.Option[schema.Priority]) huh.Field {
	options = append(options, huh.NewOptions(schema.Priorities()...)...)
	return huh.NewSelect[schema.Priority]().Title("Priority ").Inline(true).Options(options...).Value(value)
}

// TaskFields are the fields of a form for a task.
type TaskFields struct {
	Fields []huh.Field
	// HasDescription is false if a text area would change the description, which is then left out.
	HasDescription bool

	document schema.TaskDocument
	labels   string
}

// NewTaskFields returns fields that are filled in from a document.
func NewTaskFields(document schema.TaskDocument) *TaskFields {
	document.Title = schema.OneLine(document.Title)
	document.Assignee = schema.OneLine(document.Assignee)
	f := &TaskFields{
		HasDescription: fitsTextArea(document.Description),
		document:       document,
		labels:         schema.OneLine(gitboard.JoinLabels(document.Labels)),
	}
	f.Fields = append(f.Fields, LineField("Title", &f.document.Title))
	if f.HasDescription {
		f.Fields = append(f.Fields, TextArea("Description", 5, &f.document.Description))
	}
	f.Fields = append(f.Fields,
		PriorityField(&f.document.Priority),
		LabelsField(&f.labels),
		LineField("Assignee", &f.document.Assignee),
	)
	return f
}

// Document returns what the fields hold now.
func (f *TaskFields) Document() schema.TaskDocument {
	document := f.document
	document.Labels = SplitLabels(f.labels)
	return document
}

// fitsTextArea reports whether a text area gives the text back as it was.
func fitsTextArea(text string) bool {
	const maxLines = 90 // a text area drops the lines past its own limit
	if text != schema.Printable(text) || strings.ContainsAny(text, "\t\uFFFD") {
		return false
	}
	return strings.Count(text, "\n") < maxLines && len(text) < maxTextBytes
}
