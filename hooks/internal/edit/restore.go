package edit

import (
	"context"

	"kangentic/gitboard"
	"kangentic/hooks/internal/view"
	"kangentic/schema"
)

// Restore brings back a deleted task. It starts no agent.
func (s *Service) Restore(ctx context.Context, name string) (view.Task, error) {
	var id schema.TaskID
	_, err := s.Board.Update(ctx, func(d *gitboard.Draft) error {
		task, err := d.FindEvenDeleted(name)
		if err != nil {
			return err
		}
		id = task.ID
		return d.Restore(id)
	})
	if err != nil {
		return view.Task{}, err
	}
	return s.Cards.ChangedTask(ctx, id)
}
