package hooks

import (
	"context"

	"kangentic/hooks/internal/why"
)

// LineQuestion names a line whose origin is wanted.
type LineQuestion = why.Question

// Origin is where a line comes from.
type Origin = why.Origin

// Origins holds the operation that traces a line back to its task.
type Origins struct {
	room *why.Service
}

// Origins returns the operation that traces a line back to its task.
func (p *Project) Origins() Origins { return Origins{room: p.rooms.Why} }

// Trace says which task wrote a line, with its agents, its review and its cost. That none did is no error.
func (o Origins) Trace(ctx context.Context, question LineQuestion) (Origin, error) {
	return o.room.Trace(ctx, question)
}
