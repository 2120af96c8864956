package advance

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"kangentic/gitboard"
	"kangentic/hooks/internal/local"
	"kangentic/hooks/internal/tasklock"
	"kangentic/hooks/internal/view"
	"kangentic/hooks/internal/waits"
	"kangentic/schema"
)

// unstarted are the tasks of a workflow that this clone may start, and that are still in To Do.
type unstarted struct {
	// runsHere is false if the workflow has ended, is paused, or another clone runs it now.
	runsHere bool
	// approved have passed a gate on To Do.
	approved []gitboard.Card
	// candidates start once they wait for nothing.
	candidates []gitboard.Card
	// waits holds what each of candidates may wait for.
	waits [][]waits.Candidate
}

// sendOffReady decides the first move of each of a workflow's tasks that has not begun and waits for nothing.
func (s *Service) sendOffReady(ctx context.Context, id schema.TaskID) error {
	workflow, err := s.TaskLocks.Take(id)
	if err != nil {
		return err
	}
	defer workflow.Release()
	tasks, err := s.findUnstarted(ctx, id)
	if err != nil {
		return fmt.Errorf("read workflow %s: %w", id, err) // it stays pending, for the next try
	}
	if !tasks.runsHere {
		return s.Pending.Remove(local.RunningWorkflow, id)
	}
	var failures []error
	for _, card := range tasks.approved {
		failures = append(failures, s.Pending.Add(local.PendingMove, card.ID))
	}
	for i, card := range tasks.candidates {
		failures = append(failures, s.sendOffIfFree(ctx, card, tasks.waits[i]))
	}
	return errors.Join(failures...)
}

func (s *Service) findUnstarted(ctx context.Context, id schema.TaskID) (unstarted, error) {
	mayStart, err := s.Pending.ReadWorkflowTasks(id)
	if err != nil {
		return unstarted{}, err
	}
	slices.Sort(mayStart)
	var tasks unstarted
	err = s.Board.View(ctx, func(b *gitboard.Board) error {
		workflow, _ := b.Card(id)
		members := b.Members(id)
		running := !workflow.Deleted && view.WorkflowStateOf(workflow, members) == view.WorkflowRunning
		tasks = unstarted{runsHere: running && workflow.Run.Clone == s.Clone.ID}
		for _, card := range members {
			_, consented := slices.BinarySearch(mayStart, card.ID)
			if !consented || card.Column.Role != schema.RoleTodo {
				continue
			}
			if card.IsHeading() {
				tasks.approved = append(tasks.approved, card)
			} else if waits.CanStart(b, card) && !wasSentBack(b, card, workflow) {
				tasks.candidates = append(tasks.candidates, card)
			}
		}
		tasks.waits = s.Waits.Candidates(b, tasks.candidates...)
		return nil
	})
	return tasks, err
}

// wasSentBack reports whether a task has come back to To Do since its workflow started. That is left to a person.
func wasSentBack(b *gitboard.Board, card, workflow gitboard.Card) bool {
	task := b.Task(card.ID)
	beginsWork := func(e schema.Event) bool { return e.Kind == schema.Moved && e.Role == "" }
	hasBegun := slices.ContainsFunc(task.Events, beginsWork)
	return hasBegun && b.LastReturnToTodo(task).After(workflow.Run.At)
}

func (s *Service) sendOffIfFree(ctx context.Context, card gitboard.Card, mayWaitFor []waits.Candidate) error {
	holds, err := s.Waits.Confirm(ctx, waits.Holding(mayWaitFor))
	if err != nil || len(holds) > 0 {
		return err
	}
	return s.TaskLocks.With(card.ID, func(task *tasklock.Held) error { return s.HeadOn(ctx, task, card.Column) })
}

// HeadOn decides that a card which is still in from goes to the next column on its route. Proceed makes the move.
func (s *Service) HeadOn(ctx context.Context, task *tasklock.Held, from gitboard.ColumnRef) error {
	if err := s.Pending.Add(local.PendingMove, task.ID); err != nil {
		return err
	}
	_, err := s.Board.Update(ctx, func(d *gitboard.Draft) error {
		card := d.Current(task.ID).Card
		next, err := d.Columns.Next(d.Columns.Of(card.Column))
		if err != nil {
			return err
		}
		if card.Column != from || card.IsHeading() {
			return nil
		}
		return d.Head(task.ID, schema.Deferred, d.OnRoute(card, next), "")
	})
	return err
}
