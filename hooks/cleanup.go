package hooks

import (
	"context"

	"kangentic/hooks/internal/cleanup"
)

// CleanRequest says what to clean.
type CleanRequest = cleanup.Request

// Cleaned says what was removed or, in a dry run, what would be.
type Cleaned = cleanup.Cleaned

// CleanItem is one thing that a finished task has left.
type CleanItem = cleanup.Item

// Cleanup holds the operations on what finished tasks have left in this clone.
type Cleanup struct {
	room *cleanup.Service
}

// Cleanup returns the operations on what finished tasks have left in this clone.
func (p *Project) Cleanup() Cleanup { return Cleanup{room: p.rooms.Cleanup} }

// Clean removes branches, rescues, artifacts, logs and marks of trust. After an error, the outcome still says what went.
func (c Cleanup) Clean(ctx context.Context, request CleanRequest) (Cleaned, error) {
	return c.room.Clean(ctx, request)
}
