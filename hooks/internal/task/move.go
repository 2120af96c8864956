package task

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"kangentic/gitboard"
	"kangentic/hooks/internal/agent"
	"kangentic/hooks/internal/automation"
	"kangentic/hooks/internal/engine"
	"kangentic/hooks/internal/transition"
	"kangentic/hooks/internal/view"
	"kangentic/schema"
)

// Move says where a card goes.
type Move struct {
	Task string
	// Column may be "next". If it is empty, the card goes to Other's column or stays in its own.
	Column string
	// Backlog takes it off the board, even if a column has that name.
	Backlog bool
	Side    gitboard.Side
	// Other names the card that gitboard.Before and gitboard.After refer to.
	Other string
	// Index, if set, is the card's place in the column, from 0.
	Index *int
	// Message goes with the card, to the agent in its new column.
	Message string
	// Fresh starts over from the base when the task's branch cannot be found.
	Fresh   bool
	NoSpawn bool
	DryRun  bool
}

// Move moves or reorders a card, and does what its new column asks for.
func (s *Service) Move(ctx context.Context, move Move) (engine.Moved, error) {
	task, err := s.Board.Find(ctx, move.Task)
	if err != nil {
		return engine.Moved{}, err
	}
	change := engine.Change{
		Task:  task.ID,
		Draft: func(d *gitboard.Draft) error { return draftMove(d, task.ID, move) },
		Start: engine.Start{Fresh: move.Fresh},
	}
	if move.Side != gitboard.Anywhere || move.Index != nil {
		change.Kind = engine.Reordering
	}
	if move.Message != "" {
		if err := agent.CheckMessage(move.Message); err != nil {
			return engine.Moved{}, err
		}
		change.Message = automation.HeldMessage{Run: automation.NewRunID(), Text: move.Message, Follows: true}
	}
	if move.NoSpawn {
		change.Intent = transition.NoSpawn
	}
	if move.DryRun {
		return s.Engine.DryRun(ctx, change)
	}
	return s.Engine.Move(ctx, change)
}

func draftMove(d *gitboard.Draft, id schema.TaskID, move Move) error {
	to := d.Columns.Of(d.Current(id).Column)
	place := gitboard.Place{Side: move.Side}
	if move.Other != "" {
		other, err := d.Find(move.Other)
		if err != nil {
			return err
		}
		place.Other = other.ID
		if move.Column == "" {
			to = d.Columns.Of(other.Column)
		}
	}
	var err error
	switch {
	case move.Backlog:
		to = gitboard.Backlog()
	case isNext(move.Column) && !slices.ContainsFunc(d.Columns.Names(), isNext): // a column may have that name
		to, err = d.Columns.Next(to)
	case move.Column != "":
		to, err = d.Columns.FindOrBacklog(move.Column)
	}
	if err != nil {
		return err
	}
	if move.Index != nil {
		place = d.PlaceAt(to, *move.Index, id)
	}
	return d.Move(id, to, place)
}

func isNext(name string) bool { return strings.EqualFold(name, "next") }

// BacklogItem returns a task, if it is in the backlog.
func (s *Service) BacklogItem(ctx context.Context, name string) (schema.TaskID, error) {
	task, err := s.Board.Find(ctx, name)
	if err != nil {
		return "", err
	}
	if task.Column.Role != schema.RoleBacklog {
		return "", schema.Errorf("task %s %q is on the board, not in the backlog; %s lists what is",
			task.ID, task.Title, schema.OpBacklog.Action())
	}
	return task.ID, nil
}

// Promote puts backlog items on the board, in To Do unless a column is named. It checks them all before it moves one.
func (s *Service) Promote(ctx context.Context, names []string, column string) ([]engine.Moved, error) {
	var ids []schema.TaskID
	for _, name := range names {
		id, err := s.BacklogItem(ctx, name)
		if err != nil {
			return nil, err
		}
		ids = append(ids, id)
	}
	if column == "" {
		column = s.Layout.Layout.Todo().Name
	}
	var promoted []engine.Moved
	for _, id := range ids {
		moved, err := s.Move(ctx, Move{Task: string(id), Column: column})
		if err != nil && len(promoted) > 0 {
			return promoted, fmt.Errorf("promoted %s, but not %s: %w", gitboard.Count(len(promoted), "item"), id, err)
		}
		if err != nil {
			return nil, err
		}
		promoted = append(promoted, moved)
	}
	return promoted, nil
}

// WaitForColumn returns once a card is in a column, and the move that put it there has finished.
func (s *Service) WaitForColumn(ctx context.Context, name, columnName string) (view.Task, error) {
	found, err := s.Board.Find(ctx, name)
	if err != nil {
		return view.Task{}, err
	}
	err = s.Store.Await(ctx, func(b *gitboard.Board) (bool, error) {
		column, err := b.Columns.Find(columnName)
		if err != nil {
			return false, err
		}
		task, err := b.Find(string(found.ID))
		if err != nil {
			return false, err
		}
		return b.Columns.Of(task.Column).Is(column), nil
	})
	if err != nil {
		return view.Task{}, err
	}
	// This also waits for the task's lock, which the move holds until it has finished.
	if err := s.Engine.FinishHandover(ctx, found.ID); err != nil {
		return view.Task{}, err
	}
	return s.Cards.Task(ctx, found.ID)
}
