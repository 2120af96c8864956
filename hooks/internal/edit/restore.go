package edit

import (
	"context"

	"kangentic/gitboard"
	"kangentic/hooks/internal/view"
	"kangentic/schema"
)

// Restore brings back a task that was deleted, or whose change files a commit removed. It starts no agent.
func (s *Service) Restore(ctx context.Context, name string) (view.Task, error) {
	id, recovered, err := s.recoverRemoved(ctx, name)
	if err != nil {
		return view.Task{}, err
	}
	if recovered {
		name = string(id)
	}
	_, err = s.Board.Update(ctx, func(d *gitboard.Draft) error {
		task, err := d.FindEvenDeleted(name)
		if err != nil {
			return err
		}
		id = task.ID
		if recovered && !task.Deleted {
			return nil
		}
		return d.Restore(id)
	})
	if err != nil {
		return view.Task{}, err
	}
	return s.Cards.ChangedTask(ctx, id)
}

// recoverRemoved brings back the removed files of the task that name means, if it has any.
func (s *Service) recoverRemoved(ctx context.Context, name string) (id schema.TaskID, recovered bool, err error) {
	var task *gitboard.Task
	var lookupErr error
	err = s.Board.View(ctx, func(b *gitboard.Board) error {
		task, lookupErr = b.FindEvenDeleted(name)
		return nil
	})
	if err != nil {
		return "", false, err
	}
	if lookupErr == nil && task.Deleted {
		return "", false, nil // a deleted task comes first
	}
	id, found, err := s.Removals.FindTask(ctx, name)
	if !found || err != nil {
		return "", false, err
	}
	return id, true, s.Removals.RecoverTask(ctx, id)
}
