package workflow

import (
	"context"
	"fmt"

	"kangentic/gitboard"
	"kangentic/hooks/internal/tasklock"
	"kangentic/hooks/internal/view"
	"kangentic/schema"
)

const maxTasksAtOnce = 100

// Edit makes a workflow, or changes one, all at once or not at all.
type Edit struct {
	// Workflow is empty for a new one.
	Workflow     string
	Title, Brief *string
	Tasks        []MemberEdit
	// Links and Unlinks name tasks, or the Key of one in Tasks.
	Links, Unlinks []Link
	Remove         []string
}

// MemberEdit adds a task to a workflow: an Existing one, or else a new one.
type MemberEdit struct {
	Key, Existing      string
	Title, Description string
	Priority           schema.Priority
	Labels             []schema.Label
	// Route is nil to leave a member's as it is.
	Route *gitboard.Route
}

// Link says that Blocked waits for Blocker.
type Link struct{ Blocker, Blocked string }

// Edit also starts the new tasks that can start, if the workflow runs in this clone.
func (s *Service) Edit(ctx context.Context, edit Edit) (view.Workflow, error) {
	if len(edit.Tasks) > maxTasksAtOnce {
		return view.Workflow{}, fmt.Errorf("that is %d tasks, and the limit is %d at a time",
			len(edit.Tasks), maxTasksAtOnce)
	}
	var id schema.TaskID
	events, err := s.Board.Update(ctx, func(d *gitboard.Draft) (err error) {
		if id, err = draftWorkflow(d, edit); err != nil {
			return err
		}
		members := memberDraft{draft: d, workflow: id, keys: map[string]schema.TaskID{}}
		return members.apply(edit)
	})
	if err != nil {
		return view.Workflow{}, err
	}
	if runsHere := len(s.Pending.WorkflowTasks(id)) > 0; runsHere {
		if err := s.startAdded(ctx, id, events); err != nil {
			return view.Workflow{}, err
		}
	}
	return s.Query.Workflow(ctx, string(id))
}

// startAdded lets this clone start the tasks that the events enrolled: adding them here is consent to run them.
func (s *Service) startAdded(ctx context.Context, id schema.TaskID, events []schema.Event) error {
	var added []schema.TaskID
	for _, e := range events {
		if e.Kind == schema.Enrolled {
			added = append(added, e.Task)
		}
	}
	err := s.TaskLocks.With(id, func(*tasklock.Held) error { return s.Pending.AddWorkflowTasks(id, added) })
	if err != nil {
		return err
	}
	return s.Advance.Workflow(ctx, id)
}

// Delete leaves a workflow's tasks and their links as they are, and returns it as it was.
func (s *Service) Delete(ctx context.Context, name string) (view.Workflow, error) {
	workflow, err := s.Query.Workflow(ctx, name)
	if err != nil {
		return workflow, err
	}
	_, err = s.Board.Update(ctx, func(d *gitboard.Draft) error { return d.Delete(workflow.ID) })
	return workflow, err
}

// draftWorkflow makes the workflow itself, or changes its title and brief.
func draftWorkflow(d *gitboard.Draft, edit Edit) (schema.TaskID, error) {
	if edit.Workflow == "" {
		return d.AddWorkflow(textOf(edit.Title), textOf(edit.Brief))
	}
	workflow, err := d.FindWorkflow(edit.Workflow)
	if err != nil {
		return "", err
	}
	return workflow.ID, d.Edit(workflow.ID, gitboard.Edit{Title: edit.Title, Description: edit.Brief})
}

func textOf(given *string) string {
	if given == nil {
		return ""
	}
	return *given
}
