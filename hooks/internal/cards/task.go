package cards

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"kangentic/gitboard"
	"kangentic/gitboard/store"
	"kangentic/hooks/internal/view"
	"kangentic/schema"
)

// Task returns a task as the board now has it, even a deleted one. Of one that left with a branch or a revert,
// only the id and what this clone has are known.
func (s *Service) Task(ctx context.Context, id schema.TaskID) (view.Task, error) {
	return only(s.tasks(ctx, id))
}

// ChangedTask is Task for the end of a command. Its error says that the command need not be given again.
func (s *Service) ChangedTask(ctx context.Context, id schema.TaskID) (view.Task, error) {
	return only(s.ChangedTasks(ctx, id))
}

// ChangedTasks is ChangedTask for many tasks, with one reading of the board.
func (s *Service) ChangedTasks(ctx context.Context, ids ...schema.TaskID) ([]view.Task, error) {
	tasks, err := s.tasks(context.WithoutCancel(ctx), ids...)
	if err != nil {
		return nil, fmt.Errorf("the change was recorded, so do not repeat it, but the board cannot be read: %w", err)
	}
	return tasks, nil
}

func (s *Service) tasks(ctx context.Context, ids ...schema.TaskID) ([]view.Task, error) {
	var tasks []view.Task
	err := s.Board.View(ctx, func(b *gitboard.Board) (err error) {
		cards := make([]gitboard.Card, len(ids))
		for i, id := range ids {
			card, known := b.Card(id)
			if !known {
				card = gitboard.Card{ID: id, Priority: schema.PriorityNone}
			}
			cards[i] = card
		}
		tasks, err = s.Present(b, cards...)
		return err
	})
	return tasks, err
}

func only(tasks []view.Task, err error) (view.Task, error) {
	if err != nil {
		return view.Task{}, err
	}
	return tasks[0], nil
}

// FormerTask finds a task even if it is deleted or has left the board, so that its worktree and files can be reached.
func (s *Service) FormerTask(ctx context.Context, name string) (schema.TaskID, error) {
	var id schema.TaskID
	err := s.Board.View(ctx, func(b *gitboard.Board) error {
		task, err := b.FindEvenDeleted(name)
		if err == nil {
			id = task.ID
			return nil
		}
		known, _ := s.Worktrees.Tasks() // if these cannot be listed, the board's refusal stands
		if !slices.Contains(known, schema.TaskID(name)) {
			return err
		}
		id = schema.TaskID(name)
		return nil
	})
	return id, err
}

// AttachmentsOf returns a card's files. One whose content has not arrived is only a warning.
func (s *Service) AttachmentsOf(ctx context.Context, card gitboard.Card) ([]view.Attachment, error) {
	attachments := []view.Attachment{}
	for _, attachment := range card.Attachments {
		path, err := s.Store.AttachmentFile(ctx, attachment)
		if errors.Is(err, store.ErrAttachmentMissing) {
			s.Notices.Warn(err)
			path = ""
		} else if err != nil {
			return nil, err
		}
		attachments = append(attachments, view.Attachment{Name: attachment.Name, Path: path})
	}
	return attachments, nil
}
