package task

import (
	"context"

	"kangentic/gitboard"
	"kangentic/hooks/internal/view"
	"kangentic/hooks/internal/waits"
	"kangentic/schema"
)

// WaitForState returns once a task's session is in one of the states, and fails if it ends in another.
// A task that has had no session is first given the time to start, if this clone is going to start it.
func (s *Service) WaitForState(ctx context.Context, name string, states []schema.SessionState) (view.Task, error) {
	// Any failure to find the task or its session is worded by the wait itself.
	if task, err := s.Board.Find(ctx, name); err == nil && !s.hasHadSession(task.ID) {
		if err := s.awaitStart(ctx, task.ID); err != nil {
			return view.Task{}, err
		}
	}
	return s.Agent.WaitForState(ctx, name, states)
}

func (s *Service) hasHadSession(id schema.TaskID) bool {
	_, found, err := s.Sessions.Latest(id)
	return found || err != nil
}

func (s *Service) awaitStart(ctx context.Context, id schema.TaskID) error {
	err := s.Store.Await(ctx, func(b *gitboard.Board) (bool, error) { return !s.startsByItself(b, id), nil })
	if err != nil {
		return err
	}
	// This waits for the task's lock, which the move holds until the agent has started.
	return s.Engine.FinishHandover(ctx, id)
}

// startsByItself reports whether a workflow that runs in this clone has yet to take a card out of To Do.
func (s *Service) startsByItself(b *gitboard.Board, id schema.TaskID) bool {
	card, _ := b.Card(id)
	workflow, enrolled := b.WorkflowOf(card)
	if !enrolled || card.Deleted || waits.IsPaused(workflow) || workflow.Run.Clone != s.Clone.ID {
		return false
	}
	inTodo := b.Columns.Of(card.Column).Role == schema.RoleTodo
	return inTodo && s.Pending.MayStart()(workflow.ID)[id]
}
