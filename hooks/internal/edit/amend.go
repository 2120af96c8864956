package edit

import (
	"context"

	"kangentic/gitboard"
	"kangentic/hooks/internal/view"
	"kangentic/schema"
)

// Amend runs a command that leaves the card in its column, and reports whether it recorded anything.
func (s *Service) Amend(
	ctx context.Context, name string, decide func(*gitboard.Draft, schema.TaskID) error, attachments ...[]byte,
) (view.Task, bool, error) {
	var id schema.TaskID
	events, err := s.Board.Update(ctx, func(d *gitboard.Draft) error {
		task, err := d.Find(name)
		if err != nil {
			return err
		}
		id = task.ID
		return decide(d, id)
	}, attachments...)
	if err != nil {
		return view.Task{}, false, err
	}
	task, err := s.Cards.ChangedTask(ctx, id)
	return task, len(events) > 0, err
}
