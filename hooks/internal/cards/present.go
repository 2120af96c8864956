package cards

import (
	"context"
	"fmt"
	"strings"

	"kangentic/gitboard"
	"kangentic/hooks/internal/view"
	"kangentic/schema"
)

// lasting copies an id that may be an outline's.
func lasting(id schema.TaskID) schema.TaskID { return schema.TaskID(strings.Clone(string(id))) }

// among spares a long list a failed read for each card, and a single card the listing of a folder.
func among(list func() ([]schema.TaskID, error), cards int) (func(schema.TaskID) bool, error) {
	if cards <= 1 {
		return func(schema.TaskID) bool { return true }, nil
	}
	ids, err := list()
	listed := make(map[schema.TaskID]bool, len(ids))
	for _, id := range ids {
		listed[id] = true
	}
	return func(id schema.TaskID) bool { return listed[id] }, err
}

// ChangedTask is task for the end of a command, whose failure must not read as a reason to give the command again.
func (s *Service) ChangedTask(ctx context.Context, id schema.TaskID) (view.Task, error) {
	task, err := s.Task(context.WithoutCancel(ctx), id)
	if err != nil {
		err = fmt.Errorf("the change was recorded, so do not repeat it, but the board cannot be read: %w", err)
	}
	return task, err
}

// Task returns a task as the board now has it, even a deleted one. Of one that left with a branch or a revert,
// only the id and what this clone has are known.
func (s *Service) Task(ctx context.Context, id schema.TaskID) (task view.Task, err error) {
	err = s.Board.View(ctx, func(b *gitboard.Board) error {
		card, known := b.Card(id)
		if !known {
			card = gitboard.Card{ID: id, Priority: schema.PriorityNone}
		}
		tasks, err := s.Present(b, card)
		if err == nil {
			task = tasks[0]
		}
		return err
	})
	return task, err
}

// Present turns cards into Tasks.
func (s *Service) Present(b *gitboard.Board, cards ...gitboard.Card) ([]view.Task, error) {
	fill, err := s.Presenter(b, len(cards))
	if err != nil {
		return nil, err
	}
	tasks := make([]view.Task, len(cards))
	after := b.After(cards...)
	for i := range cards {
		fill(&tasks[i], &cards[i])
		tasks[i].After = view.OrEmpty(after[cards[i].ID])
	}
	return tasks, nil
}

// Presenter returns a function that fills in all of a Task but After, and suits being called about count times.
func (s *Service) Presenter(b *gitboard.Board, count int) (func(*view.Task, *gitboard.Card), error) {
	hasSession, err := among(s.Sessions.Tasks, count)
	if err != nil {
		return nil, err
	}
	hasWorktree, err := among(s.Worktrees.Tasks, count)
	if err != nil {
		return nil, err
	}
	shortID := b.ShortIDs(count)
	pullStatus := s.Pulls.Statuses()
	return func(task *view.Task, card *gitboard.Card) {
		column := b.Columns.Of(card.Column)
		*task = view.Task{
			ID: card.ID, ShortID: shortID(card.ID), Title: card.Title, Description: card.Description, Column: column.Name,
			Priority: card.Priority, Labels: view.OrEmpty(card.Labels), Assignee: card.Assignee,
			Pins: card.Pins, Branch: card.Branch, Base: card.Base, CreatedAt: card.CreatedAt, UpdatedAt: card.UpdatedAt,
			Backlog: column.Role == schema.RoleBacklog, PullRequest: card.PullRequest, PullRequestStatus: pullStatus(card),
			Blocked: card.Run.State == gitboard.Blocked, BlockedReason: card.Run.Reason, Stage: view.StageOf(card, column), HeadingFor: card.Heading.Name,
		}
		if card.Workflow != "" { // most have none, and are spared the copying
			if _, enrolled := b.WorkflowOf(*card); enrolled {
				task.Workflow = card.Workflow
			}
		}
		if hasWorktree(card.ID) {
			worktree, found, err := s.Worktrees.Lookup(lasting(card.ID))
			if err != nil {
				s.Notices.Warn(err)
			} else if found {
				task.Worktree = worktree.Path
			}
		}
		if hasSession(card.ID) {
			record, found, err := s.Sessions.Latest(lasting(card.ID))
			if err != nil {
				s.Notices.Warn(err)
			} else if found && (record.State.Live() || !column.Unstarted()) {
				task.Session = view.SessionOf(record)
			}
		}
	}, nil
}
