package update

import (
	"context"

	"kangentic/adapters/session"
	"kangentic/gitboard"
	"kangentic/hooks/internal/author"
	"kangentic/hooks/internal/work"
	"kangentic/schema"
	"kangentic/worktrees"
)

// Author talks to the agent that wrote a task's work.
type Author interface {
	Await(ctx context.Context, told author.Told) (author.TurnEnd, error)
	MidTurn(id schema.TaskID) (bool, error)
	Tell(ctx context.Context, id schema.TaskID, text string) (author.Told, error)
}

// Board is the way to the board.
type Board interface {
	View(ctx context.Context, read func(*gitboard.Board) error) error
}

// Branches knows tasks' branches and bases.
type Branches interface {
	Request(card gitboard.Card) worktrees.Request
}

// Landings records what has become of tasks' work.
type Landings interface {
	Record(ctx context.Context, id schema.TaskID) (work.Answer, error)
}

// Sessions holds the agents' sessions.
type Sessions interface {
	Latest(task schema.TaskID) (session.Record, bool, error)
}

// Work describes tasks' work.
type Work interface {
	Answer(ctx context.Context, questions ...work.Question) ([]work.Answer, error)
	On(b *gitboard.Board) *work.Asker
}

// Worktrees holds the tasks' worktrees and branches.
type Worktrees interface {
	Ensure(ctx context.Context, req worktrees.Request) (worktrees.Worktree, worktrees.Undo, error)
	Update(
		ctx context.Context, req worktrees.Request, author schema.Person, options worktrees.UpdateOptions,
	) (worktrees.Updated, error)
}
