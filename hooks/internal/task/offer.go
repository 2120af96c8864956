package task

import (
	"context"
	"fmt"
	"strings"

	"kangentic/gitboard"
	"kangentic/hooks/internal/author"
	"kangentic/hooks/internal/engine"
	"kangentic/hooks/internal/land"
	"kangentic/hooks/internal/transition"
	"kangentic/hooks/internal/view"
	"kangentic/schema"
)

// Author talks to the agent that wrote a task's work.
type Author interface {
	Tell(ctx context.Context, id schema.TaskID, text string) (author.Told, error)
}

// Lander puts tasks' work on their bases.
type Lander interface {
	Land(ctx context.Context, names []string, options land.Options) (land.Line, error)
}

// answerOffer lands a card that is in a column which lands, or sends it back.
func (s *Service) answerOffer(ctx context.Context, task view.Task, column schema.Column, answer Answer) (Answered, error) {
	switch {
	case answer.Approve:
		return s.landOffered(ctx, task, answer)
	case column.OnFailure != "":
		moved, err := s.passGate(ctx, task.ID, answer)
		return Answered{Moved: moved}, err
	}
	return s.returnToAuthor(ctx, task, answer.Reason)
}

func (s *Service) landOffered(ctx context.Context, task view.Task, answer Answer) (Answered, error) {
	progress := func(step land.Progress) {
		if step.IsWait() || step.Step == land.Checking && step.Text() != "" {
			s.Notices.Infof("%s: %s…", step.ShortID, step.Text())
		}
	}
	line, err := s.Lander.Land(ctx, []string{string(task.ID)}, land.Options{Progress: progress, Commit: answer.Commit})
	if err != nil {
		return Answered{}, err
	}
	if err := line.Err(); err != nil {
		return Answered{Landed: &line[0]}, err
	}
	after, err := s.Cards.ChangedTask(ctx, task.ID)
	return Answered{Moved: engine.Moved{Task: after, From: task.Column}, Landed: &line[0]}, err
}

// mentionAutoLand is for a card that has passed a gate. Its landing may yet be held, after the command has ended.
func (s *Service) mentionAutoLand(ctx context.Context, task view.Task) {
	found, err := s.Board.Find(ctx, string(task.ID))
	if err != nil {
		return // this only chooses a notice
	}
	if column, err := s.columnOf(ctx, found.Card); err == nil && column.AutoLand {
		s.Notices.Infof("%s tries to land it in the background; %s says whether it has landed, or why not.",
			column.Name, schema.OpShow.On(schema.TaskID(task.ShortID)))
	}
}

// returnToAuthor is a rejection in a column with no onFailure.
func (s *Service) returnToAuthor(ctx context.Context, task view.Task, reason string) (Answered, error) {
	text := transition.Setback(&schema.Event{Kind: schema.Rejected, From: task.Column, Text: reason})
	if strings.TrimSpace(reason) == "" {
		text = fmt.Sprintf("A person rejected the work in %s, and gave no reason. Ask what should change.", task.Column)
	}
	if _, err := s.Author.Tell(ctx, task.ID, text); err != nil {
		return Answered{}, err
	}
	_, err := s.Board.Update(ctx, func(d *gitboard.Draft) error {
		return d.Comment(task.ID, strings.TrimSpace(fmt.Sprintf("Rejected in %s. %s", task.Column, reason)))
	})
	s.Notices.Warn(err)
	after, err := s.Cards.ChangedTask(ctx, task.ID)
	return Answered{Moved: engine.Moved{Task: after, From: task.Column}}, err
}
