package transition

import (
	"slices"

	"kangentic/schema"
)

// Session is what a plan needs to know of a session.
type Session struct {
	ID            schema.SessionID
	Agent         schema.AgentName
	Track         schema.Track
	State         schema.SessionState
	Paused        bool // by a person
	Permission    schema.PermissionMode
	Model, Effort string
	ApprovesPlans bool
	HistoryFile   string
	// InRun is true if it was started for a run, and so has that run's limits.
	InRun bool
	// NeverBegan is true of one that ended before its agent had said anything, as when it is paused in the queue.
	NeverBegan bool
}

// ScriptAgent is the agent of a script column's sessions.
const ScriptAgent schema.AgentName = "script"

// Intent is what the person asked for, besides the column.
type Intent int

const (
	// FollowColumn lets the column decide whether an agent runs.
	FollowColumn Intent = iota
	// Spawn asks for an agent, even after a pause or in a column that starts none.
	Spawn
	// NoSpawn starts no agent.
	NoSpawn
	// Reorder only changes the card's place in its column.
	Reorder
)

// Move is everything that bears on a card's change of column.
type Move struct {
	// From has no ID for a new card, and is To for a card that stays. To is as the task's profile has it.
	From, To schema.Column
	Intent   Intent
	// ByOwnAgent is true if the task's own agent makes the move.
	ByOwnAgent bool
	// Quiet runs no automations.
	Quiet bool
	// Agent is the one that the person names now, and Chosen the one that they named at an earlier spawn.
	Agent, Chosen schema.AgentName
	Pins          schema.Pins
	// Fresh starts over, with a new branch and a new conversation.
	Fresh bool
	// Conversation is the one of Sessions to go on with, whichever the column would choose. It may be empty.
	Conversation schema.SessionID
	// Sessions are those that the task can continue, the latest last.
	Sessions []Session
	// HadWorktree is true if this clone has ever made a checkout for the task.
	HadWorktree bool
	Config      schema.Config
	// Brief is for a run, if the move starts one.
	Brief string
}

func (m Move) stays() bool { return m.From.ID == m.To.ID }

func (m Move) latest() *Session {
	if len(m.Sessions) == 0 {
		return nil
	}
	return &m.Sessions[len(m.Sessions)-1]
}

// named is the session that Conversation names, or nil.
func (m Move) named() *Session {
	for i, session := range m.Sessions {
		if m.Conversation != "" && session.ID == m.Conversation {
			return &m.Sessions[i]
		}
	}
	return nil
}

func (m Move) live() bool {
	latest := m.latest()
	return latest != nil && latest.State.Live()
}

// paused reports whether a person's pause holds the agent back. A pipeline's run starts in spite of one.
func (m Move) paused() bool {
	latest := m.latest()
	return latest != nil && latest.Paused && !m.To.Runs()
}

// lastAgent is the latest session that was not a script's.
func (m Move) lastAgent() *Session {
	for i, session := range slices.Backward(m.Sessions) {
		if session.Agent != ScriptAgent {
			return &m.Sessions[i]
		}
	}
	return nil
}
