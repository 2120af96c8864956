package records

import (
	"context"
	"slices"

	"kangentic/gitboard"
	"kangentic/schema"
)

// Passage is a place in a conversation that holds every word of a search.
type Passage struct {
	Task    schema.TaskID    `json:"task"`
	Session schema.SessionID `json:"session"`
	Entry   int              `json:"entry"`
	Text    string           `json:"text"`
}

// SearchTranscripts returns up to limit passages from this clone's sessions, the latest first.
func (s *Service) SearchTranscripts(ctx context.Context, name, query string, limit int) ([]Passage, error) {
	records, err := s.localSessions(ctx, name)
	if err != nil {
		return nil, err
	}
	var found []Passage
	for _, record := range slices.Backward(records) {
		entries, _ := readConversation(record) // many agents keep none
		for i, entry := range slices.Backward(entries) {
			if err := ctx.Err(); err != nil {
				return found, err
			}
			if len(found) == limit {
				return found, nil
			}
			if text, holds := gitboard.Snippet(entry.Text, query); holds {
				found = append(found, Passage{Task: record.Task, Session: record.ID, Entry: i, Text: text})
			}
		}
	}
	return found, nil
}
