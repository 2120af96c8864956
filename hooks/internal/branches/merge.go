package branches

import (
	"context"

	"kangentic/schema"
	"kangentic/worktrees"
)

// Merged is what became of a task's branch.
type Merged struct {
	Task schema.TaskID `json:"task"`
	worktrees.Merged
}

// Merge brings a task's branch into its base in this clone. It moves no card and pushes nothing.
func (s *Service) Merge(ctx context.Context, name string, options worktrees.MergeOptions) (Merged, error) {
	task, err := s.Board.Find(ctx, name)
	if err != nil {
		return Merged{}, err
	}
	if err := s.Caller.NeedsPerson(schema.OpMerge.On(task.ID)); err != nil {
		return Merged{}, err
	}
	person, err := s.Identity()
	if err != nil {
		return Merged{}, err
	}
	unlock, err := s.Locks.Task(task.ID)
	if err != nil {
		return Merged{}, err
	}
	defer unlock()
	// The command that held the lock may have changed the task's branch.
	task, err = s.Board.Find(ctx, string(task.ID))
	if err != nil {
		return Merged{}, err
	}
	merged, err := s.Worktrees.MergeWith(ctx, s.Request(task.Card), person, options)
	return Merged{Task: task.ID, Merged: merged}, err
}
