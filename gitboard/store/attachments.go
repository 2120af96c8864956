package store

import (
	"context"
	"errors"
	"fmt"
	"os"

	"kangentic/gitboard"
	"kangentic/gitboard/home"
	"kangentic/gitboard/private"
	"kangentic/gitboard/repo"
	"kangentic/schema"
)

// ErrAttachmentMissing means that an event names a file that never arrived.
var ErrAttachmentMissing = errors.New("its content is not in this clone; `git pull`, or attach it again")

// AttachmentFile returns the path of a copy that has the attachment's own name, for people and agents to open.
func (s *Store) AttachmentFile(ctx context.Context, attachment gitboard.Attachment) (string, error) {
	path := s.home.AttachmentCopy(attachment.Content, attachment.Name)
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	content, err := s.Attachment(ctx, attachment)
	if err != nil {
		return path, err
	}
	return path, private.Write(path, content)
}

// Attachment returns an attachment's content.
func (s *Store) Attachment(ctx context.Context, attachment gitboard.Attachment) ([]byte, error) {
	var content []byte
	err := s.locked(ctx, func(v *view) error {
		var err error
		content, err = v.findAttachment(attachment.Content)
		if err != nil {
			return err
		}
		if content == nil {
			return fmt.Errorf("attachment %q: %w", attachment.Name, ErrAttachmentMissing)
		}
		return nil
	})
	return content, err
}

// attachmentPath has no extension, so that no rule for *.png or *.txt in .gitattributes applies to it.
func attachmentPath(board home.Board, content schema.ContentHash) string {
	return board.AttachmentsDir() + "/" + string(content)
}

// keepAttachment puts an attachment's content in the outbox.
func keepAttachment(board home.Board, content []byte) error {
	path := attachmentPath(board, schema.HashContent(content))
	return private.Write(board.OutboxFile(path), content)
}

// findAttachment looks in the outbox, then in git. It returns nil if neither has the content.
func (v *view) findAttachment(hash schema.ContentHash) ([]byte, error) {
	path := attachmentPath(v.home, hash)
	content, err := private.Read(v.home.OutboxFile(path))
	if content != nil || err != nil {
		return content, err
	}
	for _, tip := range v.sources.tips {
		content, err := v.repo.ReadFile(tip, path, schema.MaxAttachmentBytes)
		if err != nil && !errors.Is(err, repo.ErrTooLarge) {
			return nil, err
		}
		if content != nil && schema.HashContent(content) == hash {
			return content, nil
		}
	}
	return nil, nil
}
