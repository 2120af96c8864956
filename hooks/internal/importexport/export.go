package importexport

import (
	"context"
	"errors"
	"io"

	"kangentic/gitboard"
	"kangentic/gitboard/store"
	"kangentic/hooks/internal/exchange"
	"kangentic/hooks/internal/view"
	"kangentic/schema"
)

// Exported says what an export did to its folder. Written and Removed count files.
type Exported struct {
	Tasks   int `json:"tasks"`
	Written int `json:"written"`
	Removed int `json:"removed"`
}

func (s *Service) export(ctx context.Context) (export *exchange.Export, err error) {
	content := func(attachment schema.PortableAttachment) ([]byte, error) {
		content, err := s.Store.Attachment(ctx, gitboard.Attachment{Name: attachment.Name, Content: attachment.Hash})
		if errors.Is(err, store.ErrAttachmentMissing) {
			s.Notices.Warn(err)
			return nil, nil
		}
		return content, err
	}
	err = s.Board.View(ctx, func(b *gitboard.Board) error {
		export = exchange.NewExport(b, s.Clone.Name(), content)
		return nil
	})
	return export, err
}

// ExportJSON writes every task and workflow as JSON Lines, or as one array.
func (s *Service) ExportJSON(ctx context.Context, w io.Writer, asArray bool) error {
	export, err := s.export(ctx)
	if err != nil {
		return err
	}
	return export.WriteJSON(w, asArray)
}

// ExportMarkdown writes the board on one page.
func (s *Service) ExportMarkdown(ctx context.Context, w io.Writer) error {
	export, err := s.export(ctx)
	if err == nil {
		_, err = io.WriteString(w, export.Markdown())
	}
	return err
}

// ExportFolder keeps a folder with a Markdown file per task. It changes no file that it did not write.
func (s *Service) ExportFolder(ctx context.Context, dir string, progress view.Progress) (Exported, error) {
	export, err := s.export(ctx)
	if err != nil {
		return Exported{}, err
	}
	written, err := export.WriteFolder(ctx, dir, view.ProgressOf(progress, "Writing files"))
	view.EndProgress(progress)
	for _, path := range written.Kept {
		s.Notices.Warnf("%s is no longer part of the export, and stays because it was edited.", path)
	}
	return Exported{Tasks: written.Tasks, Written: written.Changed, Removed: written.Removed}, err
}
