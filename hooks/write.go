package hooks

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"kangentic/gitboard"
	"kangentic/hooks/internal/transition"
	"kangentic/schema"
)

// NewTask is a task to add. Only Title is required.
type NewTask struct {
	Title, Description string
	Column             string
	// Backlog keeps it off the board, whatever Column says.
	Backlog bool
	// Base is the branch that its work is to start from.
	Base        schema.Branch
	PullRequest schema.PullRequest
	Priority    schema.Priority
	Labels      []schema.Label
	Assignee    string
	// After names tasks, and Attach files.
	After, Attach []string
	Pins          schema.Pins
	// NoSpawn starts no agent even if the column runs them.
	NoSpawn bool
}

// Add creates a task. In a column that runs agents it starts one, as a move would.
func (p *Project) Add(ctx context.Context, task NewTask) (Moved, error) {
	change, err := p.creation(task)
	if err != nil {
		return Moved{}, err
	}
	if task.NoSpawn {
		change.intent = transition.NoSpawn
	}
	return p.transit(ctx, change)
}

func (p *Project) creation(task NewTask) (change, error) {
	attachments, contents, err := readAttachments(task.Attach)
	pins, pinsErr := p.checkPins(task.Pins)
	id := schema.NewTaskID()
	return change{task: id, isNew: true, pins: pins, attachments: contents, record: func(d *gitboard.Draft) (err error) {
		add := gitboard.NewTask{
			ID: id, Title: task.Title, Description: task.Description, Priority: task.Priority,
			Labels: task.Labels, Assignee: task.Assignee, Attachments: attachments, Pins: pins,
		}
		if task.Backlog {
			add.Column = gitboard.Backlog()
		} else if task.Column != "" {
			if add.Column, err = d.Columns.FindOrBacklog(task.Column); err != nil {
				return err
			}
		}
		if add.After, err = findAll(d.Find, task.After); err != nil {
			return err
		}
		if _, err = d.Add(add); err != nil {
			return err
		}
		return cmp.Or(d.Bind(id, "", task.Base), d.Edit(id, gitboard.Edit{PullRequest: &task.PullRequest}))
	}}, errors.Join(err, pinsErr)
}

// Edit is a change to a task. A nil field stays as it is.
type Edit struct {
	Title, Description, Assignee *string
	Priority                     *schema.Priority
	PullRequest                  *schema.PullRequest
	// Rewrite changes the description as it is under the board's lock, after Description.
	Rewrite func(description string) (string, error)
	// Labels replaces them all.
	Labels                  *[]schema.Label
	AddLabels, RemoveLabels []schema.Label
	AddAfter, RemoveAfter   []string
	Attach, Detach          []string
	// Pins holds the pins to set; an empty value clears one.
	Pins schema.Pins
	// Seen is the task as the person saw it, if they took their time. Text
	// that has changed since is then kept as overridden.
	Seen *Task
}

// Edit changes a task's fields, and reports whether anything differed.
func (p *Project) Edit(ctx context.Context, name string, edit Edit) (task Task, changed bool, err error) {
	attachments, contents, err := readAttachments(edit.Attach)
	if err != nil {
		return task, false, err
	}
	pins, err := p.checkPins(edit.Pins)
	if err != nil {
		return task, false, err
	}
	task, changed, err = p.amend(ctx, name, func(d *gitboard.Draft, id schema.TaskID) error {
		add, addErr := findAll(d.Find, edit.AddAfter)
		remove, removeErr := findAll(d.FindEvenDeleted, edit.RemoveAfter)
		if err := errors.Join(addErr, removeErr); err != nil {
			return err
		}
		change := gitboard.Edit{
			Title: edit.Title, Description: edit.Description, Assignee: edit.Assignee, Priority: edit.Priority,
			AddLabels: edit.AddLabels, RemoveLabels: edit.RemoveLabels, AddAfter: add, RemoveAfter: remove,
			Attach: attachments, Detach: edit.Detach, Pins: pins, PullRequest: edit.PullRequest,
		}
		if err := p.resolveEdit(edit, d.Current(id).Card, &change); err != nil {
			return err
		}
		if edit.Seen != nil {
			change.Seen = &gitboard.Card{Title: edit.Seen.Title, Description: edit.Seen.Description}
		}
		return d.Edit(id, change)
	}, contents...)
	if err != nil {
		return task, false, err
	}
	return task, changed, p.approveOwnPins(gitboard.Card{ID: task.ID}, pins)
}

// resolveEdit works out the parts of an edit that depend on the card as it is.
func (p *Project) resolveEdit(edit Edit, card gitboard.Card, change *gitboard.Edit) error {
	mode, given := change.Pins[schema.PinPermission]
	if pinned := card.Pins[schema.PinPermission]; pinned != "" && (given && mode != pinned || change.Pins[schema.PinProfile] != "") {
		if err := p.caller.needsPerson("edit --permission-mode"); err != nil {
			return err
		}
	}
	if edit.Labels != nil {
		wanted := gitboard.Card{Labels: *edit.Labels}
		change.AddLabels = wanted.Labels
		change.RemoveLabels = slices.DeleteFunc(slices.Clone(card.Labels), wanted.HasLabel)
	}
	if edit.Rewrite == nil {
		return nil
	}
	description, err := edit.Rewrite(*cmp.Or(edit.Description, &card.Description))
	change.Description = &description
	return err
}

// amend runs a command that leaves the card in its column.
func (p *Project) amend(ctx context.Context, name string, decide func(*gitboard.Draft, schema.TaskID) error, attachments ...[]byte) (Task, bool, error) {
	var id schema.TaskID
	events, err := p.update(ctx, func(d *gitboard.Draft) error {
		task, err := d.Find(name)
		if err != nil {
			return err
		}
		id = task.ID
		return decide(d, id)
	}, attachments...)
	if err != nil {
		return Task{}, false, err
	}
	task, err := p.changedTask(ctx, id)
	return task, len(events) > 0, err
}

// Restore brings back a deleted task. It starts no agent.
func (p *Project) Restore(ctx context.Context, name string) (Task, error) {
	var id schema.TaskID
	_, err := p.update(ctx, func(d *gitboard.Draft) error {
		task, err := d.FindEvenDeleted(name)
		if err != nil {
			return err
		}
		id = task.ID
		return d.Restore(id)
	})
	if err != nil {
		return Task{}, err
	}
	return p.changedTask(ctx, id)
}

func findAll(find func(string) (*gitboard.Task, error), names []string) (ids []schema.TaskID, err error) {
	for _, name := range names {
		task, err := find(name)
		if err != nil {
			return nil, err
		}
		ids = append(ids, task.ID)
	}
	return ids, nil
}

func readAttachments(paths []string) (attachments []gitboard.Attachment, contents [][]byte, err error) {
	for _, path := range paths {
		info, err := os.Stat(path)
		switch {
		case err != nil:
			return nil, nil, fmt.Errorf("attach: %w", err)
		case !info.Mode().IsRegular():
			return nil, nil, fmt.Errorf("%s is not a file; attach files one by one", path)
		case info.Size() > schema.MaxAttachmentBytes:
			return nil, nil, fmt.Errorf("the attachment %s is over the limit of 25 MiB; link to it in the description instead", path)
		}
		content, err := os.ReadFile(path)
		if err != nil {
			return nil, nil, fmt.Errorf("attach: %w", err)
		}
		attachments = append(attachments, gitboard.Attachment{Name: filepath.Base(path), Content: schema.HashContent(content)})
		contents = append(contents, content)
	}
	return attachments, contents, nil
}
