package workflow

import (
	"context"
	"fmt"

	"kangentic/adapters/session"
	"kangentic/gitboard"
	"kangentic/hooks/internal/automation"
	"kangentic/hooks/internal/engine"
	"kangentic/hooks/internal/tasklock"
	"kangentic/hooks/internal/transition"
	"kangentic/hooks/internal/view"
	"kangentic/schema"
)

// Start starts or resumes a workflow, in this clone: its tasks go to To Do, and each begins when it can.
func (s *Service) Start(ctx context.Context, name string) (view.Workflow, error) {
	workflow, err := s.Query.Workflow(ctx, name)
	if err != nil {
		return workflow, err
	}
	if err := s.Caller.Require(schema.MayEdit); err != nil {
		return workflow, err
	}
	if len(workflow.Tasks) == 0 {
		return workflow, schema.Errorf("the workflow %q has no tasks; add one with %s",
			workflow.Title, schema.OpWorkflowAdd.Action())
	}
	if err := s.markRunning(ctx, workflow); err != nil {
		return workflow, err
	}
	for _, member := range workflow.Tasks {
		if member.Session != nil {
			s.Notices.Warn(s.resumeIfPaused(ctx, member.ID))
		}
	}
	if err := s.Advance.Workflow(ctx, workflow.ID); err != nil {
		return workflow, err
	}
	return s.Query.Workflow(ctx, string(workflow.ID))
}

// markRunning holds the workflow's lock, so that nobody drops the pending workflow before its event is on the board.
func (s *Service) markRunning(ctx context.Context, workflow view.Workflow) error {
	held, err := s.TaskLocks.Take(workflow.ID)
	if err != nil {
		return err
	}
	defer held.Release()
	var members []schema.TaskID
	for _, member := range workflow.Tasks {
		members = append(members, member.ID)
	}
	if err := s.Pending.AddWorkflowTasks(workflow.ID, members); err != nil {
		return err
	}
	_, err = s.Board.Update(ctx, func(d *gitboard.Draft) error {
		for _, card := range d.Members(workflow.ID) {
			if card.Column.Role != schema.RoleBacklog {
				continue
			}
			if err := d.Move(card.ID, d.Columns.Todo(), gitboard.Place{}); err != nil {
				return err
			}
		}
		return d.SetWorkflowRunning(workflow.ID, true)
	})
	return err
}

// resumeIfPaused resumes an agent that Pause stopped, and none that a person or a move did.
func (s *Service) resumeIfPaused(ctx context.Context, id schema.TaskID) error {
	record, _, err := s.Sessions.Latest(id)
	if err != nil || record.Cause != session.CauseWorkflowPaused {
		return err
	}
	message := automation.HeldMessage{
		Run:     automation.NewRunID(),
		Text:    "Your workflow was paused and is running again. Go on.",
		Follows: true,
	}
	change := engine.Change{Task: id, Draft: engine.NoEvents, Intent: transition.Spawn, Message: message}
	_, err = s.Engine.Move(ctx, change)
	return err
}

// Pause suspends its tasks' agents in this clone.
// An open run is left to finish, since stopping it would block its card.
func (s *Service) Pause(ctx context.Context, name string) (view.Workflow, error) {
	workflow, err := s.Query.Workflow(ctx, name)
	if err != nil {
		return workflow, err
	}
	if workflow.State != view.WorkflowRunning {
		return workflow, fmt.Errorf("the workflow %q is %s, so there is nothing to pause",
			workflow.Title, workflow.State)
	}
	_, err = s.Board.Update(ctx, func(d *gitboard.Draft) error { return d.SetWorkflowRunning(workflow.ID, false) })
	if err != nil {
		return workflow, err
	}
	for _, member := range workflow.Tasks {
		if member.Stage == view.InRun || s.Caller.OwnsTask(member.ID) {
			continue
		}
		err := s.TaskLocks.With(member.ID, func(*tasklock.Held) error {
			return s.Release.StopSession(ctx, member.ID, session.StopOptions{Cause: session.CauseWorkflowPaused})
		})
		s.Notices.Warn(err)
	}
	return s.Query.Workflow(ctx, string(workflow.ID))
}
