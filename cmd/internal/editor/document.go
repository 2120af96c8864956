package editor

import (
	"slices"

	"kangentic/hooks"
	"kangentic/schema"
)

// DocumentOf returns the parts of a task that a person writes.
func DocumentOf(task hooks.Task) schema.TaskDocument {
	document := schema.TaskDocument{
		Title:       task.Title,
		Description: task.Description,
		Priority:    task.Priority,
		Assignee:    task.Assignee,
		Labels:      task.Labels,
	}
	for _, id := range task.After {
		document.After = append(document.After, string(id))
	}
	return document
}

// Fill returns blank with what a person wrote.
func Fill(blank hooks.NewTask, written schema.TaskDocument) hooks.NewTask {
	blank.Title = written.Title
	blank.Description = written.Description
	blank.Priority = written.Priority
	blank.Assignee = written.Assignee
	blank.Labels = written.Labels
	blank.After = written.After
	return blank
}

// Difference holds only what the person touched, so that others' changes in the meantime stand.
func Difference(seen hooks.Task, before, after schema.TaskDocument) hooks.Edit {
	return hooks.Edit{
		Title:        ifChanged(before.Title, after.Title),
		Description:  ifChanged(before.Description, after.Description),
		Priority:     ifChanged(before.Priority, after.Priority),
		Assignee:     ifChanged(before.Assignee, after.Assignee),
		AddLabels:    without(after.Labels, before.Labels),
		RemoveLabels: without(before.Labels, after.Labels),
		AddAfter:     without(after.After, before.After),
		RemoveAfter:  without(before.After, after.After),
		Seen:         &seen,
	}
}

func ifChanged[T comparable](before, after T) *T {
	if before == after {
		return nil
	}
	return &after
}

func without[T comparable](list, others []T) []T {
	return slices.DeleteFunc(slices.Clone(list), func(item T) bool { return slices.Contains(others, item) })
}
