package cards

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"kangentic/adapters/session"
	"kangentic/gitboard"
	"kangentic/gitboard/store"
	"kangentic/hooks/internal/view"
	"kangentic/schema"
)

// InUse reports whether a task has a live session or a worktree in this clone.
func (s *Service) InUse(id schema.TaskID) bool {
	record, _, sessionErr := s.Sessions.Latest(id)
	_, hasWorktree, worktreeErr := s.Worktrees.Lookup(id)
	return record.State.Live() || hasWorktree || cmp.Or(sessionErr, worktreeErr) != nil
}

// FormerTask also finds a task that is deleted or has left the board, since what it has in this clone must stay within reach.
func (s *Service) FormerTask(ctx context.Context, name string) (id schema.TaskID, err error) {
	err = s.Board.View(ctx, func(b *gitboard.Board) error {
		task, err := b.FindEvenDeleted(name)
		if err == nil {
			id = task.ID
		} else if known, _ := s.Worktrees.Tasks(); slices.Contains(known, schema.TaskID(name)) {
			id = schema.TaskID(name)
			err = nil
		}
		return err
	})
	return id, err
}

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

func (s *Service) LiveSessions() (live []session.Record, err error) {
	tasks, err := s.Sessions.Tasks()
	for _, task := range tasks {
		record, _, err := s.Sessions.Latest(task)
		if err != nil {
			return nil, err
		}
		if record.State.Live() {
			live = append(live, record)
		}
	}
	return live, err
}
