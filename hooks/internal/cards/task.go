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
	var task view.Task
	err := s.Board.View(ctx, func(b *gitboard.Board) error {
		card, known := b.Card(id)
		if !known {
			card = gitboard.Card{ID: id, Priority: schema.PriorityNone}
		}
		tasks, err := s.Present(b, card)
		if err != nil {
			return err
		}
		task = tasks[0]
		return nil
	})
	return task, err
}

// ChangedTask is Task for the end of a command. Its error says that the command need not be given again.
func (s *Service) ChangedTask(ctx context.Context, id schema.TaskID) (view.Task, error) {
	task, err := s.Task(context.WithoutCancel(ctx), id)
	if err != nil {
		return task, fmt.Errorf("the change was recorded, so do not repeat it, but the board cannot be read: %w", err)
	}
	return task, nil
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
