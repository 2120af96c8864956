package open

import (
	"kangentic/hooks/internal/purge"
	"kangentic/hooks/internal/redact"
	"kangentic/schema"
)

// PurgeWatch finds the branches that still hold a purged task's text.
func (p Parts) PurgeWatch() redact.Watch {
	return redact.Watch{Layout: p.Layout, Repo: p.Repo, Store: p.Store}
}

func (r *Rooms) assemblePurge() {
	r.Purge = &purge.Service{
		Board:     r.Board,
		Changes:   r.Changes,
		Cards:     r.Cards,
		Engine:    r.Engine,
		Repo:      r.Repo,
		Sessions:  r.Sessions,
		Store:     r.Store,
		Tasks:     r.Tasks,
		Worktrees: r.Worktrees,
		Caller:    r.Caller,
		Clone:     r.Clone,
		Layout:    r.Layout,
		Notices:   r.Notices.About(schema.AboutSharing),
		Pulls:     r.Pulls,
		Watch:     r.PurgeWatch(),
	}
}
