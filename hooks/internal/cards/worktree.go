package cards

import (
	"context"

	"kangentic/gitboard"
	"kangentic/hooks/internal/view"
	"kangentic/schema"
)

// WithWorktree finds a task that has a worktree in this clone. For any other, the error says why it has none,
// and how it gets one.
func (s *Service) WithWorktree(ctx context.Context, name string) (view.Task, error) {
	id, err := s.FormerTask(ctx, name)
	if err != nil {
		return view.Task{}, err
	}
	task, err := s.Task(ctx, id)
	if err != nil || task.Worktree != "" {
		return task, err
	}
	return task, s.Board.View(ctx, func(b *gitboard.Board) error {
		found, err := b.Find(string(id))
		if err != nil {
			return err
		}
		return s.whyNoWorktree(b, &found.Card)
	})
}

func (s *Service) whyNoWorktree(b *gitboard.Board, card *gitboard.Card) error {
	name := b.Describe(*card)
	short := schema.TaskID(b.ShortID(card.ID))
	column := b.Columns.Of(card.Column)
	spawn := schema.OpSpawn.On(short)
	switch {
	case column.Role == schema.RoleDone:
		return schema.Conflict.Errorf("", "%s has no worktree, since it is in %s; %s takes it up again",
			name, column.Name, schema.OpMove.On(short, "COLUMN"))
	case card.Branch == "":
		return schema.Conflict.Errorf("", "%s has no worktree, since it has not started; %s makes one, and starts its agent",
			name, spawn)
	case card.StartedIn != s.Clone.ID:
		return schema.Conflict.Errorf("", "%s has no worktree in this clone, since %s started it in another; "+
			"once branch %s is pushed, %s makes one, and starts an agent", name, card.StartedBy.Name(), card.Branch, spawn)
	}
	return schema.Conflict.Errorf("", "%s has no worktree any more; %s makes it again from branch %s, and starts its agent",
		name, spawn, card.Branch)
}
