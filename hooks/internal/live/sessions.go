package live

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"kangentic/hooks/internal/local"
	"kangentic/hooks/internal/notify"
	"kangentic/hooks/internal/open"
	"kangentic/hooks/internal/records"
	"kangentic/schema"
)

// AllSessions returns the live and failed sessions of every project where this
// user has started an agent: those that are running, then waiting, then failed, then the rest.
// A project that cannot be read is only a warning.
func AllSessions(ctx context.Context, notices notify.Sink) []records.SessionPointer {
	clones, err := local.KnownClones()
	notices.Warn(err)
	sessions := []records.SessionPointer{}
	for _, clone := range clones {
		current, err := currentSessions(ctx, open.Options{Dir: clone.GitDir, OnNotice: notices.Tell})
		if err != nil {
			notices.Warn(fmt.Errorf("%s: %w", clone.GitDir, err))
		}
		sessions = append(sessions, current...)
	}
	slices.SortFunc(sessions, compareSessions)
	return sessions
}

// compareSessions puts the latest of each state first, but keeps the queue in its order.
func compareSessions(a, b records.SessionPointer) int {
	order := []schema.SessionState{
		schema.SessionRunning, schema.SessionStarting, schema.SessionWaiting,
		schema.SessionFailed, schema.SessionIdle, schema.SessionQueued,
	}
	if a.State != b.State {
		return cmp.Compare(slices.Index(order, a.State), slices.Index(order, b.State))
	}
	if a.State == schema.SessionQueued {
		return a.At.Compare(b.At)
	}
	return b.At.Compare(a.At)
}

func currentSessions(ctx context.Context, options open.Options) ([]records.SessionPointer, error) {
	rooms, err := open.Project(ctx, options)
	if err != nil {
		return nil, err
	}
	defer rooms.Close()
	ids, err := rooms.Sessions.Tasks()
	if err != nil {
		return nil, err
	}
	var sessions []records.SessionPointer
	for _, id := range ids {
		record, _, err := rooms.Sessions.Latest(id)
		if err != nil {
			return nil, err
		}
		if !record.State.Live() && record.State != schema.SessionFailed {
			continue
		}
		task, err := rooms.Cards.Task(ctx, id)
		if err != nil {
			return nil, err
		}
		// A failure is over once its card has gone to Done or back to To Do.
		isOver := task.Session == nil || task.Worktree == ""
		if !record.State.Live() && isOver {
			continue
		}
		sessions = append(sessions, records.SessionPointer{
			Pointer:     records.PointerOf(record, "", rooms.Clone.ID),
			Local:       true,
			ShortID:     task.ShortID,
			Title:       task.Title,
			Reason:      record.Reason,
			LastMessage: record.LastMessage,
			Project:     rooms.Clone.Path,
			Attention:   task.Attention,
		})
	}
	return sessions, nil
}
