package worktrees

import (
	"context"
	"slices"

	"kangentic/schema"
	"kangentic/worktrees/internal/leftovers"
	"kangentic/worktrees/internal/record"
	"kangentic/worktrees/internal/workdir"
)

// Leftovers says what became of the files that an agent left uncommitted.
type Leftovers = leftovers.Leftovers

// CommitLeftovers commits what the agent has left uncommitted in a worktree that was made for its task. It holds back
// what is large or looks like a secret. TakeLeftovers tells what it did.
func (m *Manager) CommitLeftovers(ctx context.Context, task schema.TaskID) error {
	rec, err := record.Read(m.repo, task)
	if err != nil {
		return err
	}
	if !rec.Live() || rec.Borrowed != "" {
		return nil
	}
	worktree := workdir.At(m.repo, rec.FolderPath())
	found, err := leftovers.Stage(ctx, worktree)
	if err != nil {
		return err
	}
	if len(found.Committed) > 0 {
		if err := worktree.CommitLeftovers(ctx); err != nil {
			return err
		}
	}
	rec.Leftovers.Committed = slices.Concat(rec.Leftovers.Committed, found.Committed)
	rec.Leftovers.Held = found.Held
	return rec.Save()
}

// TakeLeftovers returns what CommitLeftovers has done for a task since the last call, in whichever process.
func (m *Manager) TakeLeftovers(task schema.TaskID) (Leftovers, error) {
	rec, err := record.Read(m.repo, task)
	if err != nil || !rec.Stored() {
		return Leftovers{}, err
	}
	taken := rec.Leftovers
	rec.Leftovers = Leftovers{}
	return taken, rec.Save()
}
