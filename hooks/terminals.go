package hooks

import (
	"context"

	"kangentic/hooks/internal/agent"
	"kangentic/schema"
)

// Terminals holds the operations on agents' terminals, besides Project's Peek, Mirror and Attach.
type Terminals struct{ agents *agent.Service }

// Terminals returns those operations.
func (p *Project) Terminals() Terminals { return Terminals{agents: p.rooms.Agent} }

// DetachKey is the key with which this person ends Attach.
func (t Terminals) DetachKey() schema.ControlKey { return t.agents.DetachKey }

// Scrollback is Peek, with the lines that have left the screen before it.
func (t Terminals) Scrollback(ctx context.Context, name string) (string, error) {
	return t.agents.Scrollback(ctx, name)
}
