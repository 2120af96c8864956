// Package changes shows what a task changes, line by line, and remembers how much of that the person has read.
// It changes no branch, index or working file.
package changes

import (
	"context"

	"kangentic/gitboard"
	"kangentic/gitboard/repo"
	"kangentic/hooks/internal/local"
	"kangentic/hooks/internal/policy"
	"kangentic/hooks/internal/work"
	"kangentic/schema"
	"kangentic/worktrees"
)

// Service reads tasks' changes.
type Service struct {
	Board     Board
	Repo      *repo.Repo
	Work      Work
	Worktrees Worktrees

	Caller policy.Caller
	Clone  local.Clone
}

// Board is the way to the board.
type Board interface {
	View(ctx context.Context, read func(*gitboard.Board) error) error
}

// Work describes tasks' work.
type Work interface {
	Answer(ctx context.Context, questions ...work.Question) ([]work.Answer, error)
	On(b *gitboard.Board) *work.Asker
}

// Worktrees holds the tasks' worktrees and branches.
type Worktrees interface {
	Lookup(task schema.TaskID) (worktrees.Worktree, bool, error)
}

// subject is a task, and how its work stands.
type subject struct {
	work.Answer
	shortID string
}

func (s *Service) find(ctx context.Context, name string) (*subject, error) {
	var found subject
	err := s.Board.View(ctx, func(b *gitboard.Board) error {
		task, err := b.Find(name)
		if err != nil {
			return err
		}
		card := task.Card
		found.Question = s.Work.On(b).Ask(&card)
		found.shortID = b.ShortID(card.ID)
		return nil
	})
	if err != nil {
		return nil, err
	}
	answers, err := s.Work.Answer(ctx, found.Question)
	if err != nil {
		return nil, err
	}
	found.Answer = answers[0]
	return &found, nil
}

// git runs a command that needs no terminal.
func (s *Service) git(ctx context.Context, args ...string) (string, error) {
	return s.Repo.Run(ctx, repo.Command{Args: args, Unattended: true})
}
