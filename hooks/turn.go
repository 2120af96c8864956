package hooks

import (
	"context"
	"errors"
	"fmt"

	"kangentic/gitboard"
	"kangentic/hooks/internal/automation"
	"kangentic/schema"
)

// errSuperseded means that the card moved on while a slow row ran, so that what was to follow no longer applies.
var errSuperseded = errors.New("the card has moved on")

// turn is one command's turn at a task: it holds the task's lock and what the clone remembers of it.
type turn struct {
	*Project
	id     schema.TaskID
	unlock func()
	memory *automation.Memory
	// worthRemembering spares a card that has never run anything a file of its own.
	worthRemembering bool

	card gitboard.Card
	// arrival is the event that put the card where this turn takes it to be.
	arrival schema.EventID

	// The rest is what rows are told of the occasion.
	fromName, toName string
	reply            string
	userMessages     []string
	// worktreePath stands in for a worktree that a dry run has not made.
	worktreePath string
	// awaitsAnswers makes a message row last until the agent has answered it.
	awaitsAnswers bool
	// toldAgent is true once a row has given the agent a message to answer.
	toldAgent bool
	// byHand passes over a row's guards, but not its approval.
	byHand bool
}

func (p *Project) takeTurn(id schema.TaskID) (*turn, error) {
	t := &turn{Project: p, id: id}
	if err := t.acquire(); err != nil {
		t.end()
		return nil, err
	}
	return t, nil
}

func (t *turn) acquire() (err error) {
	if t.unlock, err = t.lockTask(t.id); err == nil {
		t.memory, err = automation.Recall(t.repo.StateDir(), t.id)
	}
	return err
}

func (t *turn) end() {
	if t.unlock != nil {
		t.unlock()
		t.unlock = nil
	}
}

func (t *turn) remember() error {
	if !t.worthRemembering && !t.memory.Exists() {
		return nil
	}
	return t.memory.Save()
}

// locate reads the card, and returns its column as its profile has it.
func (t *turn) locate(ctx context.Context) (column schema.Column, err error) {
	err = t.view(ctx, func(b *gitboard.Board) error {
		task := b.Task(t.id)
		t.arrival = task.Arrival()
		if t.arrival == "" {
			return fmt.Errorf("task %s: %w", t.id, errSuperseded)
		}
		t.card = task.Card
		column = b.Columns.Of(task.Column).Column
		return nil
	})
	t.fromName = t.memory.Visit.From
	t.toName = column.Name
	return column, err
}

// aside gives up the lock while something slow runs. A script may well move the
// card itself, and a person must be able to; then it returns errSuperseded.
func (t *turn) aside(ctx context.Context, slow func()) error {
	if err := t.memory.Save(); err != nil {
		return err
	}
	t.end()
	slow()
	if err := t.acquire(); err != nil {
		return err
	}
	return t.view(context.WithoutCancel(ctx), func(b *gitboard.Board) error {
		if b.Task(t.id).Arrival() != t.arrival {
			return errSuperseded
		}
		return nil
	})
}

func (t *turn) variables(ctx context.Context) (schema.Variables, error) {
	variables, err := t.variablesOf(ctx, t.card)
	if err == nil && t.worktreePath != "" {
		variables["worktreePath"], variables["cwd"] = t.worktreePath, t.worktreePath
	}
	return variables, err
}
