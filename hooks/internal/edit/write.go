package edit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"kangentic/gitboard"
	"kangentic/hooks/internal/view"
	"kangentic/schema"
)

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
	Seen *view.Task
}

func FindAll(find func(string) (*gitboard.Task, error), names []string) (ids []schema.TaskID, err error) {
	for _, name := range names {
		task, err := find(name)
		if err != nil {
			return nil, err
		}
		ids = append(ids, task.ID)
	}
	return ids, nil
}

func ReadAttachments(paths []string) (attachments []gitboard.Attachment, contents [][]byte, err error) {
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

// Edit changes a task's fields, and reports whether anything differed.
func (s *Service) Edit(ctx context.Context, name string, edit Edit) (task view.Task, changed bool, err error) {
	attachments, contents, err := ReadAttachments(edit.Attach)
	if err != nil {
		return task, false, err
	}
	pins, err := s.Consent.CheckPins(edit.Pins)
	if err != nil {
		return task, false, err
	}
	task, changed, err = s.Amend(ctx, name, func(d *gitboard.Draft, id schema.TaskID) error {
		add, addErr := FindAll(d.Find, edit.AddAfter)
		remove, removeErr := FindAll(d.FindEvenDeleted, edit.RemoveAfter)
		if err := errors.Join(addErr, removeErr); err != nil {
			return err
		}
		change := gitboard.Edit{
			Title: edit.Title, Description: edit.Description, Assignee: edit.Assignee, Priority: edit.Priority,
			AddLabels: edit.AddLabels, RemoveLabels: edit.RemoveLabels, AddAfter: add, RemoveAfter: remove,
			Attach: attachments, Detach: edit.Detach, Pins: pins, PullRequest: edit.PullRequest,
		}
		if err := s.resolveEdit(edit, d.Current(id).Card, &change); err != nil {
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
	return task, changed, s.Consent.ApproveOwnPins(gitboard.Card{ID: task.ID}, pins)
}

// resolveEdit works out the parts of an edit that depend on the card as it is.
func (s *Service) resolveEdit(edit Edit, card gitboard.Card, change *gitboard.Edit) error {
	mode, given := change.Pins[schema.PinPermission]
	if pinned := card.Pins[schema.PinPermission]; pinned != "" && (given && mode != pinned || change.Pins[schema.PinProfile] != "") {
		if err := s.Caller.NeedsPerson(schema.OpEdit.Action().With("permission-mode", "")); err != nil {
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

// Amend runs a command that leaves the card in its column.
func (s *Service) Amend(ctx context.Context, name string, decide func(*gitboard.Draft, schema.TaskID) error, attachments ...[]byte) (view.Task, bool, error) {
	var id schema.TaskID
	events, err := s.Board.Update(ctx, func(d *gitboard.Draft) error {
		task, err := d.Find(name)
		if err != nil {
			return err
		}
		id = task.ID
		return decide(d, id)
	}, attachments...)
	if err != nil {
		return view.Task{}, false, err
	}
	task, err := s.Cards.ChangedTask(ctx, id)
	return task, len(events) > 0, err
}

// Restore brings back a deleted task. It starts no agent.
func (s *Service) Restore(ctx context.Context, name string) (view.Task, error) {
	var id schema.TaskID
	_, err := s.Board.Update(ctx, func(d *gitboard.Draft) error {
		task, err := d.FindEvenDeleted(name)
		if err != nil {
			return err
		}
		id = task.ID
		return d.Restore(id)
	})
	if err != nil {
		return view.Task{}, err
	}
	return s.Cards.ChangedTask(ctx, id)
}
