package render

import (
	"fmt"
	"strings"

	"kangentic/cmd/internal/cli/env"
	"kangentic/gitboard"
	"kangentic/hooks"
	"kangentic/schema"
)

// Name is how a one-line result refers to a task.
func Name(task hooks.Task) string {
	if task.Title == "" { // its card has left the board
		return task.ShortID
	}
	return fmt.Sprintf("%s %q", task.ShortID, gitboard.Excerpt(task.Title))
}

// ShowTask prints the outcome of a command that gives back one task. done starts the line, as in "Restored".
func ShowTask(e *env.Env, done string, task hooks.Task) error {
	return e.Show(task, func() { e.Linef("%s %s.", done, Name(task)) })
}

func (p Painter) priority(priority schema.Priority) string {
	switch priority {
	case schema.PriorityNone:
		return ""
	case schema.PriorityUrgent:
		return p.Color(Red, string(priority))
	case schema.PriorityHigh:
		return p.Color(Yellow, string(priority))
	}
	return string(priority)
}

// tags are a task's labels and assignee.
func tags(task *hooks.Task) string {
	return string(appendTags(nil, gitboard.JoinLabels(task.Labels), task.Assignee))
}

func appendTags(line []byte, labels, assignee string) []byte {
	labels = schema.OneLine(labels)
	if labels != "" {
		line = append(line, '[')
		line = append(line, labels...)
		line = append(line, ']')
	}
	assignee = schema.OneLine(strings.TrimPrefix(assignee, "@"))
	if assignee == "" {
		return line
	}
	if labels != "" {
		line = append(line, ' ')
	}
	line = append(line, '@')
	return append(line, assignee...)
}
