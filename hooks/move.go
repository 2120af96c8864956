package hooks

import (
	"context"
	"slices"
	"strings"

	"kangentic/gitboard"
	"kangentic/hooks/internal/automation"
	"kangentic/hooks/internal/transition"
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
func (p *Project) Move(ctx context.Context, move Move) (Moved, error) {
	task, err := p.find(ctx, move.Task)
	if err != nil {
		return Moved{}, err
	}
	c := change{task: task.ID, dryRun: move.DryRun, fresh: move.Fresh, reorders: move.Side != gitboard.Anywhere || move.Index != nil}
	if move.Message != "" {
		if err := checkMessage(move.Message); err != nil {
			return Moved{}, err
		}
		c.message = automation.HeldMessage{Run: automation.NewRunID(), Text: move.Message, Follows: true}
	}
	if move.NoSpawn {
		c.intent = transition.NoSpawn
	}
	c.record = func(d *gitboard.Draft) (err error) {
		to := d.Columns.Of(d.Current(task.ID).Column)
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
		isNext := func(name string) bool { return strings.EqualFold(name, "next") }
		switch {
		case move.Backlog:
			to = gitboard.Backlog()
		case isNext(move.Column) && !slices.ContainsFunc(d.Columns.Names(), isNext):
			to, err = d.Columns.Next(to)
		case move.Column != "":
			to, err = d.Columns.FindOrBacklog(move.Column)
		}
		if err != nil {
			return err
		}
		if move.Index != nil {
			place = d.PlaceAt(to, *move.Index, task.ID)
		}
		return d.Move(task.ID, to, place)
	}
	return p.transit(ctx, c)
}

// Undo takes back the caller's last command in this clone with new events, and
// returns that command's. Taking back a move starts and stops agents as the move back would.
func (p *Project) Undo(ctx context.Context) (undone []LogEntry, err error) {
	author, err := p.author()
	if err != nil {
		return nil, err
	}
	command, err := p.store.LastCommand(ctx, author)
	if err != nil {
		return nil, err
	}
	record := func(d *gitboard.Draft) error {
		undone = entriesOf(d.Board, command)
		slices.Reverse(undone)
		return d.Undo(command)
	}
	last := command[0]
	if slices.ContainsFunc(command, func(e schema.Event) bool { return e.Kind == schema.Moved }) {
		c := change{task: last.Task, record: record, quiet: true}
		// Going back must not start what was not running before.
		if _, had, _ := p.sessions.Latest(last.Task); !had {
			c.intent = transition.NoSpawn
		}
		moved, err := p.transit(ctx, c)
		for _, step := range moved.Steps {
			if step.Action == transition.StartSession || step.Action == transition.StopSession {
				p.notifyf("Going back had to %s.", step.Description)
			}
		}
		return undone, err
	}
	if _, err := p.update(ctx, record); err != nil {
		return nil, err
	}
	return undone, p.abandonGone(ctx, command)
}
