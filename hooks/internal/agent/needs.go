package agent

import (
	"context"
	"io"
	"os"

	"kangentic/adapters/session"
	"kangentic/gitboard"
	"kangentic/hooks/internal/records"
	"kangentic/hooks/internal/view"
	"kangentic/schema"
)

// Board is the way to the board.
type Board interface {
	Find(ctx context.Context, name string) (*gitboard.Task, error)
}

// Cards joins cards with what this clone has of them.
type Cards interface {
	NoteLook(id schema.TaskID)
	Task(ctx context.Context, id schema.TaskID) (view.Task, error)
}

// Edit changes tasks.
type Edit interface {
	Amend(
		ctx context.Context, name string, decide func(*gitboard.Draft, schema.TaskID) error, attachments ...[]byte,
	) (view.Task, bool, error)
}

// Records finds what sessions and automations have left.
type Records interface {
	FindSession(ctx context.Context, ref records.SessionRef) (records.Task, session.Record, error)
	SessionTask(ctx context.Context, name string) (records.Task, error)
	TasksWithSessions(ctx context.Context, name string) ([]schema.TaskID, error)
}

// Sessions holds the agents' sessions.
type Sessions interface {
	Answer(ctx context.Context, task schema.TaskID, prompt schema.PromptID, permit schema.Permit) error
	AttachUntil(
		ctx context.Context, task schema.TaskID, key schema.ControlKey, in *os.File, out io.Writer,
	) (detached bool, err error)
	CancelRetry(ctx context.Context, task schema.TaskID) (bool, error)
	Enqueue(ctx context.Context, task schema.TaskID, m session.Message) error
	Latest(task schema.TaskID) (session.Record, bool, error)
	Mirror(ctx context.Context, task schema.TaskID, show func(screen string)) error
	Offer(ctx context.Context, task schema.TaskID, m session.Message) (delivered bool, err error)
	Peek(ctx context.Context, task schema.TaskID) (string, error)
	Report(ctx context.Context, task schema.TaskID, activity session.Activity, message string) error
	Scrollback(ctx context.Context, task schema.TaskID) (string, error)
	Send(ctx context.Context, task schema.TaskID, text string, when session.Timing, held func(reason string)) error
	Stop(ctx context.Context, task schema.TaskID, options session.StopOptions) (session.Record, error)
	Wait(ctx context.Context, task schema.TaskID, until func(session.Record) bool) (session.Record, error)
}
