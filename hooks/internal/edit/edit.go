package edit

import (
	"context"
	"errors"
	"slices"

	"kangentic/gitboard"
	"kangentic/hooks/internal/landings"
	"kangentic/hooks/internal/view"
	"kangentic/schema"
)

// Edit is a change to a task. A nil field stays as it is.
type Edit struct {
	Title, Description, Assignee *string
	Priority                     *schema.Priority
	PullRequest                  *schema.PullRequest
	// Base is empty for the default. Landed is a person's word on whether the task's work has landed.
	Base   *schema.Branch
	Landed *bool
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

// Edit changes a task's fields, and reports whether anything differed.
func (s *Service) Edit(ctx context.Context, name string, edit Edit) (task view.Task, changed bool, err error) {
	attachments, contents, err := ReadAttachments(edit.Attach)
	if err != nil {
		return view.Task{}, false, err
	}
	pins, err := s.Consent.CheckPins(edit.Pins)
	if err != nil {
		return view.Task{}, false, err
	}
	draftWork, err := s.Landings.Prepare(ctx, name, landings.Edit{Base: edit.Base, Landed: edit.Landed})
	if err != nil {
		return view.Task{}, false, err
	}
	decide := func(d *gitboard.Draft, id schema.TaskID) error {
		card := d.Current(id).Card
		change, err := edit.fieldsOf(d, card)
		if err != nil {
			return err
		}
		if err := s.checkPermissionPin(card.Pins, pins); err != nil {
			return err
		}
		change.Pins = pins
		change.Attach = attachments
		change.Description, err = edit.descriptionOf(card)
		if err != nil {
			return err
		}
		if err := d.Edit(id, change); err != nil {
			return err
		}
		return draftWork(d)
	}
	task, changed, err = s.Amend(ctx, name, decide, contents...)
	if err != nil {
		return task, false, err
	}
	err = s.Consent.ApproveOwnPins(gitboard.Card{ID: task.ID}, pins)
	return task, changed, err
}

// fieldsOf returns what the edit does to a card, but for its description, its pins and its new attachments.
func (e Edit) fieldsOf(d *gitboard.Draft, card gitboard.Card) (gitboard.Edit, error) {
	addAfter, addErr := FindAll(d.Find, e.AddAfter)
	removeAfter, removeErr := FindAll(d.FindEvenDeleted, e.RemoveAfter)
	if err := errors.Join(addErr, removeErr); err != nil {
		return gitboard.Edit{}, err
	}
	change := gitboard.Edit{
		Title:        e.Title,
		Assignee:     e.Assignee,
		Priority:     e.Priority,
		PullRequest:  e.PullRequest,
		AddLabels:    e.AddLabels,
		RemoveLabels: e.RemoveLabels,
		AddAfter:     addAfter,
		RemoveAfter:  removeAfter,
		Detach:       e.Detach,
	}
	if e.Labels != nil {
		wanted := gitboard.Card{Labels: *e.Labels}
		change.AddLabels = wanted.Labels
		change.RemoveLabels = slices.DeleteFunc(slices.Clone(card.Labels), wanted.HasLabel)
	}
	if e.Seen != nil {
		change.Seen = &gitboard.Card{Title: e.Seen.Title, Description: e.Seen.Description}
	}
	return change, nil
}

// descriptionOf returns a card's new description, or nil if it stays.
func (e Edit) descriptionOf(card gitboard.Card) (*string, error) {
	if e.Rewrite == nil {
		return e.Description, nil
	}
	description := card.Description
	if e.Description != nil {
		description = *e.Description
	}
	rewritten, err := e.Rewrite(description)
	if err != nil {
		return nil, err
	}
	return &rewritten, nil
}

// checkPermissionPin lets only a person change a pinned permission mode, or replace it by pinning a profile.
func (s *Service) checkPermissionPin(current, changes schema.Pins) error {
	pinned := current[schema.PinPermission]
	if pinned == "" {
		return nil
	}
	mode, given := changes[schema.PinPermission]
	changesMode := given && mode != pinned
	if !changesMode && changes[schema.PinProfile] == "" {
		return nil
	}
	return s.Caller.NeedsPerson(schema.OpEdit.Action().With("permission-mode", ""))
}

// FindAll returns the id of the task that each name means.
func FindAll(find func(name string) (*gitboard.Task, error), names []string) ([]schema.TaskID, error) {
	var ids []schema.TaskID
	for _, name := range names {
		task, err := find(name)
		if err != nil {
			return nil, err
		}
		ids = append(ids, task.ID)
	}
	return ids, nil
}
