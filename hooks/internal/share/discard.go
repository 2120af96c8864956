package share

import (
	"context"

	"kangentic/gitboard"
	"kangentic/hooks/internal/view"
	"kangentic/schema"
)

// Discarded says what Discard dropped, or would have.
type Discarded struct {
	Events []view.LogEntry `json:"discarded"`
	// Backup is a file from which they can still be read.
	Backup string `json:"backup,omitempty"`
}

// Discard drops the unshared changes, or only those that wait on a branch, if confirm returns nil for them.
func (s *Service) Discard(
	ctx context.Context, branch schema.Branch, confirm func([]view.LogEntry) error,
) (Discarded, error) {
	discarded := Discarded{Events: []view.LogEntry{}}
	if err := s.Caller.NeedsPerson(schema.OpDiscard.Action()); err != nil {
		return discarded, err
	}
	events, err := s.Store.Discardable(ctx, branch)
	if err != nil {
		return discarded, err
	}
	err = s.Board.View(ctx, func(b *gitboard.Board) error {
		discarded.Events = view.EntriesOf(b, events)
		return nil
	})
	if err != nil {
		return discarded, err
	}
	if len(events) == 0 && branch != "" {
		return discarded, schema.Errorf("no change waits on a branch %q; %s lists those that do",
			branch, schema.OpStatus.Action())
	}
	// An unshared file that cannot be read shows no events, and can still be discarded.
	if len(events) == 0 && len(s.Store.Problems()) == 0 {
		return discarded, nil
	}
	if err := confirm(discarded.Events); err != nil {
		return discarded, err
	}

	discarded.Backup, err = s.Store.Discard(ctx, branch, events)
	if err != nil {
		return discarded, err
	}
	return discarded, s.Engine.WindDownUndone(ctx, events)
}
