// Package tasklock lets one command at a time work on a task. Whoever holds a task's lock also holds what the clone
// remembers of the task, and knows where its card is.
package tasklock

import (
	"context"
	"errors"
	"fmt"

	"kangentic/gitboard"
	"kangentic/hooks/internal/automation"
	"kangentic/hooks/internal/local"
	"kangentic/schema"
)

// ErrMovedOn means that the card has moved or left the board meanwhile, so that what was to follow no longer applies.
var ErrMovedOn = errors.New("the card has moved on")

// Service hands out the locks.
type Service struct {
	Board Board
	Locks local.Locks
	Clone local.Clone
}

// Held is a task whose lock this command holds.
type Held struct {
	ID     schema.TaskID
	Memory *automation.Memory
	// WorthRemembering is false for a card that has never run anything, which spares it a file of its own.
	WorthRemembering bool

	// Card is the card as it was last read or drafted.
	Card gitboard.Card
	// Arrival is the event that put the card where this command takes it to be.
	Arrival schema.EventID
	// Scene is shared by all the rows and moves that run under this lock.
	Scene Scene

	service *Service
	unlock  func()
}

// Scene is what automations are told about the moment at which they run.
type Scene struct {
	FromColumn, ToColumn string
	// Reply and UserMessages are those of the agent's turn that has just ended.
	Reply        string
	UserMessages []string
	// PlannedWorktree stands in for a worktree that a dry run has not made.
	PlannedWorktree string
	// ToldAgent is true once a row has given the agent a message to answer.
	ToldAgent bool
}

// Take waits for a task's lock. The caller must Release it.
func (s *Service) Take(id schema.TaskID) (*Held, error) {
	held := &Held{ID: id, service: s}
	if err := held.Retake(); err != nil {
		held.Release()
		return nil, err
	}
	return held, nil
}

// With calls act while it holds a task's lock.
func (s *Service) With(id schema.TaskID, act func(*Held) error) error {
	held, err := s.Take(id)
	if err != nil {
		return err
	}
	defer held.Release()
	return act(held)
}

// Release gives up the lock. It may be called twice.
func (h *Held) Release() {
	if h.unlock != nil {
		h.unlock()
		h.unlock = nil
	}
}

// Retake takes the lock after a Release, and reads the memory again: another command may have changed it.
func (h *Held) Retake() error {
	unlock, err := h.service.Locks.Task(h.ID)
	if err != nil {
		return err
	}
	h.unlock = unlock
	h.Memory, err = automation.Recall(h.service.Clone.Home, h.ID)
	return err
}

// Remember saves the memory, if the task needs one.
func (h *Held) Remember() error {
	if !h.WorthRemembering && !h.Memory.Exists() {
		return nil
	}
	return h.Memory.Save()
}

// Locate reads the card, and returns its column. If the card has left the board, the error is ErrMovedOn.
func (h *Held) Locate(ctx context.Context) (schema.Column, error) {
	var column schema.Column
	err := h.service.Board.View(ctx, func(b *gitboard.Board) error {
		task := b.Task(h.ID)
		h.Arrival = task.Arrival()
		if h.Arrival == "" {
			return fmt.Errorf("task %s: %w", h.ID, ErrMovedOn)
		}
		h.Card = task.Card
		column = b.Columns.Of(task.Column).Column
		return nil
	})
	h.Scene.FromColumn = h.Memory.Visit.From
	h.Scene.ToColumn = column.Name
	return column, err
}

// WhileUnlocked gives up the lock while something slow runs. A script may well move the card itself, and a person
// must be able to. If the card has moved afterwards, the error is ErrMovedOn.
func (h *Held) WhileUnlocked(ctx context.Context, slow func()) error {
	if err := h.Memory.Save(); err != nil {
		return err
	}
	h.Release()
	slow()
	if err := h.Retake(); err != nil {
		return err
	}
	return h.service.Board.View(context.WithoutCancel(ctx), func(b *gitboard.Board) error {
		if b.Task(h.ID).Arrival() != h.Arrival {
			return ErrMovedOn
		}
		return nil
	})
}
