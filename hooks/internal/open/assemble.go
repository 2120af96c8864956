package open

import (
	"kangentic/hooks/internal/advance"
	"kangentic/hooks/internal/agent"
	"kangentic/hooks/internal/block"
	"kangentic/hooks/internal/board"
	"kangentic/hooks/internal/branches"
	"kangentic/hooks/internal/cards"
	"kangentic/hooks/internal/cleanup"
	"kangentic/hooks/internal/consent"
	"kangentic/hooks/internal/edit"
	"kangentic/hooks/internal/engine"
	"kangentic/hooks/internal/github"
	"kangentic/hooks/internal/importexport"
	"kangentic/hooks/internal/inbox"
	"kangentic/hooks/internal/landings"
	"kangentic/hooks/internal/layoutedit"
	"kangentic/hooks/internal/local"
	"kangentic/hooks/internal/pr"
	"kangentic/hooks/internal/proc"
	"kangentic/hooks/internal/query"
	"kangentic/hooks/internal/records"
	"kangentic/hooks/internal/recovery"
	"kangentic/hooks/internal/release"
	"kangentic/hooks/internal/removals"
	"kangentic/hooks/internal/rows"
	"kangentic/hooks/internal/share"
	"kangentic/hooks/internal/shortcut"
	"kangentic/hooks/internal/status"
	"kangentic/hooks/internal/task"
	"kangentic/hooks/internal/tasklock"
	"kangentic/hooks/internal/turnend"
	"kangentic/hooks/internal/variables"
	"kangentic/hooks/internal/waits"
	"kangentic/hooks/internal/work"
	"kangentic/hooks/internal/workflow"
	"kangentic/schema"
)

// assembleBase builds the rooms that every other reads the board through.
func (r *Rooms) assembleBase() {
	r.Inbox = &inbox.Service{
		Store:    r.Store,
		Clone:    r.Clone,
		Config:   r.Config,
		Identity: r.Identity,
		Now:      r.Now,
	}
	r.Board = &board.Service{
		Store:    r.Store,
		Inbox:    r.Inbox,
		Caller:   r.Caller,
		Clone:    r.Clone,
		Identity: r.Identity,
		Notices:  r.Notices.About(schema.AboutSharing),
		Patience: r.patience,
		Reported: r.reported,
	}
	r.Removals = &removals.Service{
		Board:    r.Board,
		Store:    r.Store,
		Caller:   r.Caller,
		Identity: r.Identity,
		Notices:  r.Notices.About(schema.AboutSharing),
	}
	r.Consent = &consent.Service{
		Board:        r.Board,
		Caller:       r.Caller,
		Config:       r.Config,
		FollowLayout: r.followLayout,
		Layout:       r.Layout,
		Notices:      r.Notices.About(schema.AboutLayout),
	}
	r.Work = &work.Service{
		Repo:      r.Repo,
		Worktrees: r.Worktrees,
		Clone:     r.Clone,
		Config:    r.Config,
		Layout:    r.Layout,
		Notices:   r.Notices.About(schema.AboutWorktree),
	}
	r.Landings = &landings.Service{
		Board:     r.Board,
		Work:      r.Work,
		Worktrees: r.Worktrees,
		Caller:    r.Caller,
		Notices:   r.Notices.About(schema.AboutWorktree),
	}
	r.Cards = &cards.Service{
		Board:     r.Board,
		Sessions:  r.Sessions,
		Store:     r.Store,
		Work:      r.Work,
		Worktrees: r.Worktrees,
		Caller:    r.Caller,
		Clone:     r.Clone,
		Looks:     local.Looks{Home: r.Clone.Home},
		Notices:   r.Notices,
		Now:       r.Now,
		Pulls:     r.Pulls,
		Requests:  r.Requests,
		Shifts:    r.Shifts,
	}
	r.Branches = &branches.Service{
		Board:     r.Board,
		Purges:    r.PurgeWatch(),
		Cards:     r.Cards,
		Landings:  r.Landings,
		Work:      r.Work,
		Worktrees: r.Worktrees,
		Caller:    r.Caller,
		Clone:     r.Clone,
		Identity:  r.Identity,
		Layout:    r.Layout,
		Locks:     r.Locks,
		Notices:   r.Notices.About(schema.AboutWorktree),
	}
	r.Waits = &waits.Service{
		Board:   r.Board,
		Work:    r.Work,
		Clone:   r.Clone,
		Pending: r.Pending,
	}
}

// assembleReads builds the rooms that only read.
func (r *Rooms) assembleReads() {
	r.Query = &query.Service{
		Board:    r.Board,
		Cards:    r.Cards,
		Removals: r.Removals,
		Repo:     r.Repo,
		Store:    r.Store,
		Waits:    r.Waits,
		Work:     r.Work,
		Caller:   r.Caller,
		Clone:    r.Clone,
		Layout:   r.Layout,
		Notices:  r.Notices,
		Pending:  r.Pending,
		Requests: r.Requests,
	}
	r.Status = &status.Service{
		Board:     r.Board,
		Cards:     r.Cards,
		Consent:   r.Consent,
		Removals:  r.Removals,
		Repo:      r.Repo,
		Sessions:  r.Sessions,
		Store:     r.Store,
		Worktrees: r.Worktrees,
		Caller:    r.Caller,
		Clone:     r.Clone,
		Config:    r.Config,
		Layout:    r.Layout,
		Notices:   r.Notices,
		Requests:  r.Requests,
		Shifts:    r.Shifts,
	}
	r.Records = &records.Service{
		Board:    r.Board,
		Cards:    r.Cards,
		Repo:     r.Repo,
		Sessions: r.Sessions,
		Caller:   r.Caller,
		Clone:    r.Clone,
		Notices:  r.Notices.About(schema.AboutSession),
		Now:      r.Now,
	}
}

// assembleEdits builds the rooms that change things, but move no card.
func (r *Rooms) assembleEdits() {
	r.LayoutEdit = &layoutedit.Service{
		Board:        r.Board,
		Consent:      r.Consent,
		Caller:       r.Caller,
		FollowLayout: r.followLayout,
		Layout:       r.Layout,
		Notices:      r.Notices.About(schema.AboutLayout),
	}
	r.Edit = &edit.Service{
		Board:    r.Board,
		Cards:    r.Cards,
		Consent:  r.Consent,
		Removals: r.Removals,
		Landings: r.Landings,
		Caller:   r.Caller,
	}
	r.Cleanup = &cleanup.Service{
		Board:     r.Board,
		Landings:  r.Landings,
		Sessions:  r.Sessions,
		Work:      r.Work,
		Worktrees: r.Worktrees,
		Caller:    r.Caller,
		Clone:     r.Clone,
		Locks:     r.Locks,
		Notices:   r.Notices.About(schema.AboutWorktree),
	}
	r.ImportExport = &importexport.Service{
		Board:   r.Board,
		Consent: r.Consent,
		Store:   r.Store,
		Caller:  r.Caller,
		Clone:   r.Clone,
		Notices: r.Notices.About(schema.AboutExchange),
	}
	r.Agent = &agent.Service{
		Board:     r.Board,
		Cards:     r.Cards,
		Edit:      r.Edit,
		Records:   r.Records,
		Sessions:  r.Sessions,
		Caller:    r.Caller,
		Clone:     r.Clone,
		DetachKey: r.Config.DetachKey,
		Locks:     r.Locks,
		Notices:   r.Notices.About(schema.AboutSession),
		Now:       r.Now,
	}
	r.Processes = &proc.Service{
		Board:     r.Board,
		Cards:     r.Cards,
		Inbox:     r.Inbox,
		Worktrees: r.Worktrees,
		Caller:    r.Caller,
		Clone:     r.Clone,
		Locks:     r.Locks,
		Notices:   r.Notices.About(schema.AboutProcess),
		Now:       r.Now,
		Ports:     r.Ports,
	}
	r.PullRequests = &pr.Service{
		Board:     r.Board,
		Branches:  r.Branches,
		Cards:     r.Cards,
		Edit:      r.Edit,
		Forge:     github.CLI{Dir: r.Clone.Path},
		Landings:  r.Landings,
		Repo:      r.Repo,
		Worktrees: r.Worktrees,
		Caller:    r.Caller,
		Clone:     r.Clone,
		Layout:    r.Layout,
		Notices:   r.Notices.About(schema.AboutPullRequest),
		Now:       r.Now,
		Pulls:     r.Pulls,
		Purges:    r.PurgeWatch(),
	}
}

// assembleEngine builds the engine, and the rooms that carry out its steps.
func (r *Rooms) assembleEngine() {
	r.TaskLocks = &tasklock.Service{
		Board: r.Board,
		Locks: r.Locks,
		Clone: r.Clone,
	}
	r.Variables = &variables.Service{
		Board:     r.Board,
		Branches:  r.Branches,
		Cards:     r.Cards,
		Worktrees: r.Worktrees,
		Ports:     r.Ports,
		Pulls:     r.Pulls,
		Clone:     r.Clone,
		Notices:   r.Notices,
	}
	r.Shortcuts = &shortcut.Service{
		Board:     r.Board,
		Consent:   r.Consent,
		Variables: r.Variables,
		Layout:    r.Layout,
	}
	r.Block = &block.Service{
		Board:     r.Board,
		Inbox:     r.Inbox,
		Worktrees: r.Worktrees,
		Clone:     r.Clone,
	}
	r.Release = &release.Service{
		Board:         r.Board,
		Landings:      r.Landings,
		Processes:     r.Processes,
		Sessions:      r.Sessions,
		Worktrees:     r.Worktrees,
		Layout:        r.Layout,
		Clone:         r.Clone,
		Notices:       r.Notices.About(schema.AboutWorktree),
		LeaveCheckout: r.leaveCheckout,
	}
	r.Rows = &rows.Service{
		Board:      r.Board,
		Inbox:      r.Inbox,
		Records:    r.Records,
		Sessions:   r.Sessions,
		TaskLocks:  r.TaskLocks,
		Variables:  r.Variables,
		Worktrees:  r.Worktrees,
		Caller:     r.Caller,
		Clone:      r.Clone,
		Config:     r.Config,
		Layout:     r.Layout,
		Notices:    r.Notices.About(schema.AboutAutomation),
		Now:        r.Now,
		Unattended: r.unattended,
	}
	r.Engine = &engine.Service{
		Agent:      r.Agent,
		Block:      r.Block,
		Board:      r.Board,
		Branches:   r.Branches,
		Cards:      r.Cards,
		Consent:    r.Consent,
		Inbox:      r.Inbox,
		Landings:   r.Landings,
		Release:    r.Release,
		Rows:       r.Rows,
		Sessions:   r.Sessions,
		TaskLocks:  r.TaskLocks,
		Waits:      r.Waits,
		Worktrees:  r.Worktrees,
		Caller:     r.Caller,
		Clone:      r.Clone,
		Config:     r.Config,
		Locks:      r.Locks,
		Notices:    r.Notices,
		Pending:    r.Pending,
		Shifts:     r.Shifts,
		Now:        r.Now,
		Detach:     r.Detach,
		Unattended: r.unattended,
	}
	// A move runs rows, and a row may make a move.
	r.Rows.Mover = r.Engine
}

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

// assembleCommands builds the rooms whose commands move cards.
func (r *Rooms) assembleCommands() {
	r.Tasks = &task.Service{
		Agent:     r.Agent,
		Board:     r.Board,
		Branches:  r.Branches,
		Cards:     r.Cards,
		Consent:   r.Consent,
		Engine:    r.Engine,
		Inbox:     r.Inbox,
		Landings:  r.Landings,
		Records:   r.Records,
		Repo:      r.Repo,
		Sessions:  r.Sessions,
		Store:     r.Store,
		TaskLocks: r.TaskLocks,
		Waits:     r.Waits,
		Caller:    r.Caller,
		Clone:     r.Clone,
		Config:    r.Config,
		Layout:    r.Layout,
		Notices:   r.Notices,
		Pending:   r.Pending,
		Ports:     r.Ports,
		Requests:  r.Requests,
		Now:       r.Now,
	}
	r.Workflows = &workflow.Service{
		Advance:   r.Advance,
		Board:     r.Board,
		Engine:    r.Engine,
		Query:     r.Query,
		Release:   r.Release,
		Sessions:  r.Sessions,
		TaskLocks: r.TaskLocks,
		Caller:    r.Caller,
		Notices:   r.Notices,
		Pending:   r.Pending,
	}
	r.assemblePurge()
	r.Share = &share.Service{
		Purges:   r.Purge,
		Board:    r.Board,
		Engine:   r.Engine,
		Removals: r.Removals,
		Landings: r.Landings,
		Repo:     r.Repo,
		Store:    r.Store,
		Caller:   r.Caller,
		Clone:    r.Clone,
		Identity: r.Identity,
		Layout:   r.Layout,
		Notices:  r.Notices.About(schema.AboutSharing),

		FollowLayout: r.followLayout,
	}
}
