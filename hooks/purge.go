package hooks

import (
	"context"

	"kangentic/hooks/internal/purge"
	"kangentic/hooks/internal/redact"
)

// Purged says what a purge did or will do, and what is left for the person.
type Purged = purge.Purged

// RefMove takes a ref from a history that holds a purged task's text to one that does not.
type RefMove = redact.Move

// Secrets removes what should not have been written in a task.
type Secrets struct{ room *purge.Service }

// Secrets returns the project's Secrets.
func (p *Project) Secrets() Secrets { return Secrets{room: p.rooms.Purge} }

// Purge erases a task's text from this clone and its history, if confirm returns nil. It pushes nothing.
func (s Secrets) Purge(ctx context.Context, task string, confirm func(Purged) error) (Purged, error) {
	return s.room.Purge(ctx, task, confirm)
}
