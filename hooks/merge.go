package hooks

import (
	"context"

	"kangentic/hooks/internal/branches"
	"kangentic/worktrees"
)

// MergeOptions says what a merge does besides its defaults.
type MergeOptions = worktrees.MergeOptions

// Merges brings tasks' branches into their bases.
type Merges struct{ room *branches.Service }

// Merges returns the operations that merge.
func (p *Project) Merges() Merges { return Merges{room: p.rooms.Branches} }

// Merge is Project.Merge with options.
func (m Merges) Merge(ctx context.Context, name string, options MergeOptions) (Merged, error) {
	return m.room.Merge(ctx, name, options)
}
