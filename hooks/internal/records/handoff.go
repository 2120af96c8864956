package records

import (
	"context"
	"errors"
	"slices"

	"kangentic/hooks/internal/transition"
	"kangentic/schema"
)

// Handoff is what an agent needs in order to take over a task.
type Handoff struct {
	transition.Handoff
	Session     schema.SessionID `json:"session"`
	LastMessage string           `json:"lastMessage"`
	Branch      schema.Branch    `json:"branch"`
}

// Handoff describes the latest session of a task that is not the caller's own.
func (s *Service) Handoff(ctx context.Context, name string) (Handoff, error) {
	records, err := s.localSessions(ctx, name)
	if err != nil {
		return Handoff{}, err
	}
	for _, record := range slices.Backward(records) {
		if record.ID == s.Caller.Session {
			continue
		}
		return Handoff{
			Handoff:     transition.Handoff{Agent: record.Agent, HistoryFile: record.HistoryFile},
			Session:     record.ID,
			LastMessage: record.LastMessage,
			Branch:      record.Branch,
		}, nil
	}
	return Handoff{}, errors.New(
		"no other session has worked on this task in this clone; read its comments and `git log`")
}
