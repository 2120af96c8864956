package checks

import (
	"context"

	"kangentic/gitboard"
	"kangentic/gitboard/repo"
	"kangentic/hooks/internal/author"
	"kangentic/hooks/internal/view"
	"kangentic/hooks/internal/work"
	"kangentic/schema"
	"kangentic/worktrees"
)

// Author talks to the agent that wrote a task's work.
type Author interface {
	CheckOpen(ctx context.Context, id schema.TaskID, landed bool) error
	Tell(ctx context.Context, id schema.TaskID, text string) (author.Told, error)
}

// Board is the way to the board.
type Board interface {
	Find(ctx context.Context, name string) (*gitboard.Task, error)
	View(ctx context.Context, read func(*gitboard.Board) error) error
}

// Branches describes a card's branch.
type Branches interface {
	Request(card gitboard.Card) worktrees.Request
}

// Scratch lends out the scratch worktree.
type Scratch interface {
	Visit(ctx context.Context, req worktrees.Request, commit repo.Hash, visit func(dir string) error) error
}

// Cards joins cards with what this clone has of them.
type Cards interface {
	Task(ctx context.Context, id schema.TaskID) (view.Task, error)
}

// Work describes tasks' work.
type Work interface {
	Answer(ctx context.Context, questions ...work.Question) ([]work.Answer, error)
	On(b *gitboard.Board) *work.Asker
}

// Variables works out a task's variables.
type Variables interface {
	Of(ctx context.Context, card gitboard.Card) (schema.Variables, error)
}

// Worktrees holds the tasks' worktrees.
type Worktrees interface {
	Lookup(task schema.TaskID) (worktrees.Worktree, bool, error)
}
