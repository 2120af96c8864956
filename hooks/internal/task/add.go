package task

import (
	"context"
	"errors"

	"kangentic/gitboard"
	"kangentic/hooks/internal/edit"
	"kangentic/hooks/internal/engine"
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
	Base schema.Branch
	// BaseMustExist refuses a Base that is neither here nor on the remote. Otherwise only the task's start does.
	BaseMustExist bool
	PullRequest   schema.PullRequest
	Priority      schema.Priority
	Labels        []schema.Label
	Assignee      string
	// After names tasks, and Attach files.
	After, Attach []string
	Pins          schema.Pins
	// NoSpawn starts no agent even if the column runs them.
	NoSpawn bool
}

// Add creates a task. In a column that runs agents it starts one, as a move would.
func (s *Service) Add(ctx context.Context, task NewTask) (engine.Moved, error) {
	if task.Base != "" && task.BaseMustExist {
		if err := s.Landings.CheckBase(ctx, task.Base); err != nil {
			return engine.Moved{}, err
		}
	}
	change, err := s.creation(task)
	if err != nil {
		return engine.Moved{}, err
	}
	if task.NoSpawn {
		change.Intent = transition.NoSpawn
	}
	return s.Engine.Move(ctx, change)
}

func (s *Service) creation(task NewTask) (engine.Change, error) {
	attachments, contents, attachErr := edit.ReadAttachments(task.Attach)
	pins, pinsErr := s.Consent.CheckPins(task.Pins)
	if err := errors.Join(attachErr, pinsErr); err != nil {
		return engine.Change{}, err
	}
	id := schema.NewTaskID()
	draft := func(d *gitboard.Draft) error {
		column, err := columnOfNew(d, task)
		if err != nil {
			return err
		}
		after, err := edit.FindAll(d.Find, task.After)
		if err != nil {
			return err
		}
		_, err = d.Add(gitboard.NewTask{
			ID:          id,
			Title:       task.Title,
			Description: task.Description,
			Column:      column,
			Priority:    task.Priority,
			Labels:      task.Labels,
			Assignee:    task.Assignee,
			After:       after,
			Attachments: attachments,
			Pins:        pins,
		})
		if err != nil {
			return err
		}
		if err := d.Bind(id, "", task.Base); err != nil {
			return err
		}
		return d.Edit(id, gitboard.Edit{PullRequest: &task.PullRequest})
	}
	return engine.Change{Task: id, Kind: engine.Creation, Draft: draft, Pins: pins, Attachments: contents}, nil
}

// columnOfNew returns nil for To Do.
func columnOfNew(d *gitboard.Draft, task NewTask) (*gitboard.Column, error) {
	switch {
	case task.Backlog:
		return gitboard.Backlog(), nil
	case task.Column != "":
		return d.Columns.FindOrBacklog(task.Column)
	}
	return nil, nil
}
