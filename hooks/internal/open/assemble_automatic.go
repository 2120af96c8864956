package open

import (
	"kangentic/hooks/internal/advance"
	"kangentic/hooks/internal/recovery"
	"kangentic/hooks/internal/turnend"
	"kangentic/schema"
)

// assembleAutomatic builds the rooms that act by themselves.
func (r *Rooms) assembleAutomatic() {
	r.Advance = &advance.Service{
		Block:     r.Block,
		Board:     r.Board,
		Branches:  r.Branches,
		Engine:    r.Engine,
		Inbox:     r.Inbox,
		Release:   r.Release,
		Repo:      r.Repo,
		Store:     r.Store,
		TaskLocks: r.TaskLocks,
		Waits:     r.Waits,
		Clone:     r.Clone,
		Detach:    r.Detach,
		Layout:    r.Layout,
		Pending:   r.Pending,
	}
	r.TurnEnd = &turnend.Service{
		Advance:   r.Advance,
		Block:     r.Block,
		Board:     r.Board,
		Engine:    r.Engine,
		Inbox:     r.Inbox,
		Rows:      r.Rows,
		Sessions:  r.Sessions,
		TaskLocks: r.TaskLocks,
		Worktrees: r.Worktrees,
		Config:    r.Config,
		Layout:    r.Layout,
		Locks:     r.Locks,
		Pending:   r.Pending,
	}
	r.Recovery = &recovery.Service{
		Block:     r.Block,
		Board:     r.Board,
		Processes: r.Processes,
		Sessions:  r.Sessions,
		Clone:     r.Clone,
		Detach:    r.Detach,
		Locks:     r.Locks,
		Notices:   r.Notices.About(schema.AboutSession),
		Pending:   r.Pending,
	}
}
