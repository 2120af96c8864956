// Package editor lets a person write a task as Markdown, in their own editor.
package editor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"

	"kangentic/hooks"
	"kangentic/schema"
)

// Command is the editor that the person has chosen, if they have.
func Command() string { return cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR")) }

// Edit changes a task.
func Edit(ctx context.Context, p *hooks.Project, name string) (task hooks.Task, changed bool, err error) {
	seen, err := p.Show(ctx, name)
	if err != nil {
		return task, false, err
	}
	before := DocumentOf(seen.Task)
	err = withDraft(before, seen.ShortID, func(after schema.TaskDocument) (err error) {
		before.Description = strings.TrimLeft(before.Description, "\n") // as reading does
		task, changed, err = p.Edit(context.WithoutCancel(ctx), string(seen.ID), Difference(seen.Task, before, after))
		return err
	})
	return task, changed, err
}

// Add adds a task in the place that blank names, unless the person writes nothing.
func Add(ctx context.Context, p *hooks.Project, blank hooks.NewTask) (added hooks.Moved, err error) {
	err = withDraft(schema.TaskDocument{Priority: schema.PriorityNone}, "new", func(written schema.TaskDocument) (err error) {
		if written.Title+written.Description != "" {
			added, err = p.Add(context.WithoutCancel(ctx), Fill(blank, written))
		}
		return err
	})
	return added, err
}

// DocumentOf returns the parts of a task that a person writes.
func DocumentOf(task hooks.Task) schema.TaskDocument {
	document := schema.TaskDocument{Title: task.Title, Description: task.Description, Priority: task.Priority, Assignee: task.Assignee, Labels: task.Labels}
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
		Title: ifChanged(before.Title, after.Title), Description: ifChanged(before.Description, after.Description),
		Priority: ifChanged(before.Priority, after.Priority), Assignee: ifChanged(before.Assignee, after.Assignee),
		AddLabels: without(after.Labels, before.Labels), RemoveLabels: without(before.Labels, after.Labels),
		AddAfter: without(after.After, before.After), RemoveAfter: without(before.After, after.After),
		Seen: &seen,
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

// withDraft removes the file only once save has taken what is in it.
func withDraft(before schema.TaskDocument, name string, save func(schema.TaskDocument) error) error {
	path, err := writeDraft(before, name)
	if err != nil {
		return err
	}
	after, err := editDraft(path, before)
	if err == nil {
		err = save(after)
	}
	if err != nil {
		return fmt.Errorf("%w; your text is kept in %s", err, path)
	}
	return os.Remove(path)
}

func writeDraft(document schema.TaskDocument, shortID string) (path string, err error) {
	text, err := document.Markdown()
	if err != nil {
		return "", err
	}
	file, err := os.CreateTemp("", "task-"+shortID+"-*.md")
	if err != nil {
		return "", err
	}
	_, err = file.Write(text)
	return file.Name(), errors.Join(err, file.Close())
}

func editDraft(path string, before schema.TaskDocument) (schema.TaskDocument, error) {
	editor := Command()
	// As in git, the variable is a shell command, so it can hold arguments.
	cmd := exec.Command("/bin/sh", "-c", cmp.Or(editor, "vi")+` "$1"`, "editor", path)
	if runtime.GOOS == "windows" {
		cmd = exec.Command("cmd", slices.Concat([]string{"/c"}, strings.Fields(cmp.Or(editor, "notepad")), []string{path})...)
	}
	cmd.Stdin = os.Stdin
	cmd.Stdout = os.Stderr
	cmd.Stderr = os.Stderr // standard output is for data
	if err := cmd.Run(); err != nil {
		return before, fmt.Errorf("the editor failed (%w), so nothing was changed", err)
	}
	file, err := os.Open(path)
	if err != nil {
		return before, err
	}
	defer func() { _ = file.Close() }()
	return schema.ReadTaskDocument(file, before)
}
