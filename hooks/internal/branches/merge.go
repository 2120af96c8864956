package branches

import (
	"context"

	"kangentic/hooks/internal/work"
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
	before, err := s.Landings.Record(ctx, task.ID)
	if err != nil {
		return Merged{}, err
	}
	// That, or the command that held the lock, may have changed the task's branch or base.
	task, err = s.Board.Find(ctx, string(task.ID))
	if err != nil {
		return Merged{}, err
	}
	if err := s.Purges.CheckBranch(ctx, task.Branch); err != nil {
		return Merged{}, err
	}
	merged, err := s.Worktrees.MergeWith(ctx, s.Request(task.Card), person, options)
	if err == nil {
		s.Notices.Warn(s.recordMerge(context.WithoutCancel(ctx), &before, merged))
	}
	return Merged{Task: task.ID, Merged: merged}, err
}

// recordMerge also records after a merge that had nothing to do, since its fetch may have shown a landing.
func (s *Service) recordMerge(ctx context.Context, before *work.Answer, merged worktrees.Merged) error {
	if merged.Commits > 0 {
		return s.Landings.RecordMerge(ctx, before, merged.Tip)
	}
	_, err := s.Landings.Record(ctx, before.Card.ID)
	return err
}
