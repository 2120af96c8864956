package open

import (
	"kangentic/hooks/internal/arrival"
	"kangentic/hooks/internal/checks"
	"kangentic/schema"
)

// assembleChecks builds the room that runs the checks.
func (r *Rooms) assembleChecks() {
	r.Checks = &checks.Service{
		Author:    r.Author,
		Board:     r.Board,
		Branches:  r.Branches,
		Scratch:   r.Worktrees.Landing(),
		Cards:     r.Cards,
		Variables: r.Variables,
		Work:      r.Work,
		Worktrees: r.Worktrees,
		Caller:    r.Caller,
		Clone:     r.Clone,
		Detach:    r.Detach,
		Layout:    r.Layout,
		Notices:   r.Notices.About(schema.AboutTask),
		Now:       r.Now,
		Repo:      r.Repo,
		States:    r.CheckStates,
	}
	r.Rows.Checks = r.Checks
}

// assembleArrivals builds the room that checks and lands cards by itself.
func (r *Rooms) assembleArrivals() {
	r.assembleLand()
	r.Arrivals = &arrival.Service{
		Advance:   r.Advance,
		Block:     r.Block,
		Board:     r.Board,
		Checks:    r.Checks,
		Engine:    r.Engine,
		Inbox:     r.Inbox,
		Land:      r.Land,
		Rules:     r.Worktrees.Landing(),
		TaskLocks: r.TaskLocks,
		Clone:     r.Clone,
		Layout:    r.Layout,
		Pending:   r.Pending,
		Repo:      r.Repo,
		States:    r.CheckStates.Store,
	}
}
