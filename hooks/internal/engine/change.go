package engine

import (
	"time"

	"kangentic/gitboard"
	"kangentic/hooks/internal/automation"
	"kangentic/hooks/internal/transition"
	"kangentic/hooks/internal/view"
	"kangentic/schema"
)

// Change is a command that can put a card in a column: add, move, spawn, resume, undo, or an automation's move.
type Change struct {
	Task schema.TaskID
	Kind Kind
	// Draft drafts the command's events. It runs once to plan, and again under the board's lock to record.
	Draft       func(*gitboard.Draft) error
	Attachments [][]byte

	Intent transition.Intent
	Start  Start
	// Pins are those that the person is setting with this very command.
	Pins schema.Pins
	// Message goes with the card, to the agent in its new column.
	Message automation.HeldMessage
	// Since is when turns begin to count in the new column, if not on arrival.
	Since time.Time
	// RecordedFrom is set if the card's move is on the board already, so that only its steps remain. It is the column
	// that the card left, or the zero Column for a new card.
	RecordedFrom *schema.Column
	// Swaps is true if the card takes the place of another that is leaving, and so passes those that wait for room.
	Swaps bool
	// Unreported leaves Moved.Task empty, since describing a task's work takes time in a large repository.
	Unreported bool
}

// Kind tells apart the changes that the engine treats in a way of their own.
type Kind int

const (
	// Ordinary is a move, a spawn or a resume.
	Ordinary Kind = iota
	// Creation adds the card.
	Creation
	// Reordering names a place in a column. Within the card's own column, it sets nothing off.
	Reordering
	// Quiet runs no automations.
	Quiet
	// Retry runs a blocked card again.
	Retry
	// Decided makes a move that a verdict, a gate or a workflow decided before. It is never taken back.
	Decided
	// Claim is a worker's start. With no room it is refused, since a worker keeps no card that waits.
	Claim
	// Recheck has a card arrive anew in the column where it is, which checks or lands it.
	Recheck
	// handover does what is left of a move that the task's own agent has recorded.
	handover
)

// Start says how a task's agent and worktree are started, where the defaults will not do.
type Start struct {
	Agent schema.AgentName
	// Base is the branch to cut a new worktree from.
	Base schema.Branch
	// Here uses the current checkout.
	Here bool
	// Fresh starts over from the base when the task's branch cannot be found.
	Fresh bool
	// Conversation is the session to go on with, whichever the column would choose.
	Conversation schema.SessionID
	// Opening is the first message of the agent that the move starts, in place of the column's.
	Opening automation.HeldMessage
}

// Moved is a task after a command that may have changed its column.
type Moved struct {
	Task view.Task
	// From is empty for a new task.
	From  string
	Steps []transition.Step
	// Started is the agent that was started or queued, if one was.
	Started *transition.Launch
}

// NoEvents is the Draft of a change that leaves the card where it is.
func NoEvents(*gitboard.Draft) error { return nil }

// ToColumn is an automatic move to a column, or with no name to the next one.
func ToColumn(id schema.TaskID, name string) Change {
	find := func(d *gitboard.Draft) (*gitboard.Column, error) {
		if name != "" {
			return d.Columns.Find(name)
		}
		return d.Columns.Next(d.Columns.Of(d.Current(id).Column))
	}
	return Change{Task: id, Draft: func(d *gitboard.Draft) error {
		to, err := find(d)
		if err != nil {
			return err
		}
		return d.Move(id, to, gitboard.Place{})
	}}
}
