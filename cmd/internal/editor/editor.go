// Package editor lets a person write a task as Markdown, in their own editor.
package editor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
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

// Editor runs that command on a terminal.
type Editor struct {
	Stdin io.Reader
	// Screen gets all that the editor prints. It is not standard output, which is for data.
	Screen io.Writer
}

// Edit changes a task.
func (e Editor) Edit(ctx context.Context, p *hooks.Project, name string) (task hooks.Task, changed bool, err error) {
	seen, err := p.Show(ctx, name)
	if err != nil {
		return hooks.Task{}, false, err
	}
	before := DocumentOf(seen.Task)
	save := func(after schema.TaskDocument) error {
		// Reading a draft drops leading blank lines, which must not count as a change.
		before.Description = strings.TrimLeft(before.Description, "\n")
		// A Ctrl-C that was meant for the editor must not lose what was written.
		task, changed, err = p.Edit(context.WithoutCancel(ctx), string(seen.ID), Difference(seen.Task, before, after))
		return err
	}
	err = e.withDraft(before, seen.ShortID, save)
	return task, changed, err
}

// Add adds a task in the place that blank names, unless the person writes nothing.
func (e Editor) Add(ctx context.Context, p *hooks.Project, blank hooks.NewTask) (hooks.Moved, error) {
	var added hooks.Moved
	save := func(written schema.TaskDocument) error {
		if written.Title == "" && written.Description == "" {
			return nil
		}
		var err error
		added, err = p.Add(context.WithoutCancel(ctx), Fill(blank, written))
		return err
	}
	err := e.withDraft(schema.TaskDocument{Priority: schema.PriorityNone}, "new", save)
	return added, err
}

// withDraft removes the file only once save has taken what is in it.
func (e Editor) withDraft(before schema.TaskDocument, name string, save func(schema.TaskDocument) error) error {
	path, err := writeDraft(before, name)
	if err != nil {
		return err
	}
	after, err := e.editDraft(path, before)
	if err != nil {
		return draftKept(err, path)
	}
	if err := save(after); err != nil {
		return draftKept(err, path)
	}
	return os.Remove(path)
}

func draftKept(err error, path string) error {
	return fmt.Errorf("%w; your text is kept in %s", err, path)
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

func (e Editor) editDraft(path string, before schema.TaskDocument) (schema.TaskDocument, error) {
	cmd := commandFor(path)
	cmd.Stdin = e.Stdin
	cmd.Stdout = e.Screen
	cmd.Stderr = e.Screen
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

// commandFor treats the variable as git does: it is a shell command, so it can hold arguments.
func commandFor(path string) *exec.Cmd {
	if runtime.GOOS == "windows" {
		words := strings.Fields(cmp.Or(Command(), "notepad"))
		return exec.Command("cmd", slices.Concat([]string{"/c"}, words, []string{path})...)
	}
	return exec.Command("/bin/sh", "-c", cmp.Or(Command(), "vi")+` "$1"`, "editor", path)
}
