// Package turnend decides what follows when an agent's turn ends: the column's turn-end rows, the verdict of a run,
// the move after an approved plan, and the next step of a workflow.
package turnend

import (
	"context"
	"errors"

	"kangentic/adapters/session"
	"kangentic/gitboard/layout"
	"kangentic/hooks/internal/engine"
	"kangentic/hooks/internal/local"
	"kangentic/hooks/internal/tasklock"
	"kangentic/hooks/internal/transition"
	"kangentic/schema"
)

// Service reacts to the ends of turns. It acts as an automation, whoever gave the command.
type Service struct {
	Advance   Advance
	Block     Block
	Board     Board
	Engine    Engine
	Inbox     Inbox
	Rows      Rows
	Sessions  Sessions
	TaskLocks TaskLocks
	Worktrees Worktrees

	Config  *schema.Config
	Layout  *layout.State
	Locks   local.Locks
	Pending local.Pending
}

// Handles reports whether a session event is the end of a turn.
func Handles(event session.Happening) bool {
	return event.Kind == session.TurnEnded || event.Kind == session.PlanApproved || event.Kind == session.CutShort
}

// React handles the end of a turn, and tells the person if that fails.
func (s *Service) React(ctx context.Context, event session.Happening) error {
	task, err := s.TaskLocks.Take(event.Record.Task)
	if err != nil {
		return err
	}
	defer task.Release()
	err = s.react(ctx, task, event)
	if err == nil || errors.Is(err, tasklock.ErrMovedOn) {
		return nil
	}
	s.Rows.Alert(ctx, task, err)
	return err
}

func (s *Service) react(ctx context.Context, task *tasklock.Held, event session.Happening) error {
	column, err := task.Locate(ctx)
	if err != nil {
		return err
	}
	if event.Record.Run != "" {
		return s.endRun(ctx, task, event, column)
	}
	latest, _, err := s.Sessions.Latest(task.ID)
	if err != nil {
		return err
	}
	// Only the task's current session counts, and only in the column where this clone put the card.
	isCurrent := latest.ID == event.Record.ID && latest.State != schema.SessionSuspended
	if !isCurrent || task.Memory.Visit.Column != column.ID {
		return nil
	}
	if len(event.Record.UserMessages) > 0 {
		endChain(task)
	}
	if event.Kind == session.PlanApproved {
		return s.followPlan(ctx, task, event, column)
	}
	if event.TurnBegan.Before(task.Memory.Visit.Since) {
		return nil // the turn belongs to an earlier column, or came before a row's message
	}
	if err := s.runRows(ctx, task, event, column); err != nil {
		return err
	}
	return s.stepWorkflow(ctx, task, event, column)
}

// endChain notes that a person has taken part.
func endChain(task *tasklock.Held) {
	if task.Memory.Chain > engine.MaxChain {
		task.Memory.Visit.Ran = nil // the row that was stopped gets another go
	}
	task.Memory.Chain = 0
}

func (s *Service) followPlan(
	ctx context.Context, task *tasklock.Held, event session.Happening, column schema.Column,
) error {
	profile := task.Card.Pins[schema.PinProfile]
	target := transition.UnderProfile(column, s.Layout.Layout, profile).PlanExitTarget
	if target == "" {
		return nil
	}
	change := engine.ToColumn(task.ID, target)
	change.Since = event.TurnBegan // the turn that carries out the plan belongs to the new column
	_, err := s.Engine.MoveHeld(ctx, task, change)
	return err
}

func (s *Service) runRows(
	ctx context.Context, task *tasklock.Held, event session.Happening, column schema.Column,
) error {
	task.Scene.Reply = event.Record.LastMessage
	task.Scene.UserMessages = event.Record.UserMessages
	for _, automation := range column.Automations.OnTurnEnd {
		row := transition.Row{Automation: automation, Column: column, Group: schema.GroupTurnEnd}
		if err := s.Rows.Run(ctx, task, row); err != nil {
			return err
		}
	}
	return task.Remember()
}
