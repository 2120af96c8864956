package records

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"kangentic/gitboard"
	"kangentic/gitboard/notes"
	"kangentic/hooks/internal/view"
	"kangentic/schema"
)

// SessionPointer is a session of this clone or of a teammate's.
type SessionPointer struct {
	schema.Pointer
	Local   bool   `json:"local"`
	ShortID string `json:"shortId"`
	Title   string `json:"title"`
	// Reason and LastMessage are known only for a local session.
	Reason      string `json:"reason,omitempty"`
	LastMessage string `json:"lastMessage,omitempty"`
	// Project is set in a list of several projects' sessions.
	Project string `json:"project,omitempty"`
	// Attention is that of its task. Only the list of all projects has it.
	Attention *view.Attention `json:"attention,omitempty"`
}

// List returns the sessions of a task, or with no name of all tasks, oldest first.
func (s *Service) List(ctx context.Context, name string) ([]SessionPointer, error) {
	all, err := s.allSessions(ctx)
	if err != nil {
		return nil, err
	}
	var sessions []SessionPointer
	err = s.Board.View(ctx, func(b *gitboard.Board) error {
		wanted, err := taskFilter(b, name)
		if err != nil {
			return err
		}
		sessions = []SessionPointer{}
		for _, pointer := range all {
			if !wanted(pointer.Task) {
				continue
			}
			card, _ := b.Card(pointer.Task)
			pointer.ShortID = b.ShortID(pointer.Task)
			pointer.Title = card.Title
			sessions = append(sessions, pointer)
		}
		return nil
	})
	return sessions, err
}

// allSessions prefers a local record to its note, which is written only at starts and stops.
func (s *Service) allSessions(ctx context.Context) ([]SessionPointer, error) {
	pointers, err := notes.Read(ctx, s.Repo)
	if err != nil {
		return nil, err
	}
	byID := map[schema.SessionID]SessionPointer{}
	for _, pointer := range pointers {
		byID[pointer.Session] = SessionPointer{Pointer: pointer, Local: pointer.Clone == s.Clone.ID}
	}

	records, err := s.localSessions(ctx, "")
	if err != nil {
		return nil, err
	}
	for _, record := range records {
		byID[record.ID] = SessionPointer{
			Pointer:     PointerOf(record, byID[record.ID].By, s.Clone.ID),
			Local:       true,
			Reason:      record.Reason,
			LastMessage: record.LastMessage,
		}
	}
	return slices.SortedFunc(maps.Values(byID), oldestFirst), nil
}

func oldestFirst(a, b SessionPointer) int {
	return cmp.Or(a.At.Compare(b.At), cmp.Compare(a.Session, b.Session))
}
