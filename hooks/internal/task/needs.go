package task

import (
	"context"

	"kangentic/adapters/session"
	"kangentic/gitboard"
	"kangentic/hooks/internal/automation"
	"kangentic/hooks/internal/engine"
	"kangentic/hooks/internal/records"
	"kangentic/hooks/internal/tasklock"
	"kangentic/hooks/internal/view"
	"kangentic/schema"
)

// Agent talks to a task's live agent.
type Agent interface {
	WaitForState(ctx context.Context, name string, states []schema.SessionState) (view.Task, error)
	Comment(ctx context.Context, name string, text string) (view.Task, error)
	Send(ctx context.Context, name, text string, when session.Timing) (view.Task, error)
	Steer(ctx context.Context, target records.SessionRef, text string, when session.Timing) (automation.Message, error)
}

// Board is the way to the board.
type Board interface {
	Author() (gitboard.Author, error)
	Find(ctx context.Context, name string) (*gitboard.Task, error)
	UpdateUnchecked(ctx context.Context, decide func(*gitboard.Draft) error, attachments ...[]byte) ([]schema.Event, error)
	Update(ctx context.Context, decide func(*gitboard.Draft) error, attachments ...[]byte) ([]schema.Event, error)
	View(ctx context.Context, read func(*gitboard.Board) error) error
}

// Branches knows tasks' branches and bases.
type Branches interface {
	DefaultBases() []schema.Branch
}

// Cards joins cards with what this clone has of them.
type Cards interface {
	LatestSessions() ([]session.Record, error)
	ChangedTask(ctx context.Context, id schema.TaskID) (view.Task, error)
	ChangedTasks(ctx context.Context, ids ...schema.TaskID) ([]view.Task, error)
	InUse(id schema.TaskID) bool
	Task(ctx context.Context, id schema.TaskID) (task view.Task, err error)
}

// Changes remembers what the person has read of tasks' diffs.
type Changes interface {
	Forget(ctx context.Context, task schema.TaskID) error
}

// Consent knows what the person has approved.
type Consent interface {
	CheckPins(typed schema.Pins) (schema.Pins, error)
}

// Engine moves cards.
type Engine interface {
	DryRun(ctx context.Context, change engine.Change) (engine.Moved, error)
	FinishHandover(ctx context.Context, id schema.TaskID) error
	Move(ctx context.Context, change engine.Change) (engine.Moved, error)
	MoveHeld(ctx context.Context, task *tasklock.Held, change engine.Change) (engine.Moved, error)
	WindDown(ctx context.Context, id schema.TaskID, force bool) error
	WindDownUndone(ctx context.Context, events []schema.Event) error
}

// Inbox raises notifications.
type Inbox interface {
	Raise(ctx context.Context, task schema.TaskID, cause automation.Cause, title string, body string) error
}

// Records finds what sessions and automations have left.
type Records interface {
	FindSession(ctx context.Context, ref records.SessionRef) (records.Task, session.Record, error)
	SessionTask(ctx context.Context, name string) (task records.Task, err error)
}

// Repo is the git repository.
type Repo interface {
	CurrentBranch() (schema.Branch, error)
}

// Sessions holds the agents' sessions.
type Sessions interface {
	Latest(task schema.TaskID) (session.Record, bool, error)
}

// Store holds the board's events.
type Store interface {
	Attachment(ctx context.Context, attachment gitboard.Attachment) ([]byte, error)
	Await(ctx context.Context, until func(*gitboard.Board) (bool, error)) error
	LastCommand(ctx context.Context, author gitboard.Author) ([]schema.Event, error)
}

// Locks hands out tasks' locks.
type Locks interface {
	Take(id schema.TaskID) (*tasklock.Held, error)
}

// Waits says what cards wait for.
type Waits interface {
	HeldBack(ctx context.Context, card gitboard.Card) ([]view.Wait, error)
}

// Landings knows which branches can be a base.
type Landings interface {
	CheckBase(ctx context.Context, base schema.Branch) error
}
