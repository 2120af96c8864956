package view

import "kangentic/schema"

// Indicators are the facts about a card that a Task lacks, because they are too slow to read for a long list.
type Indicators struct {
	// Shifting is true while a move changes the card's agent. Meanwhile its session's state would mislead.
	Shifting bool
	// DeleteAsked is true if an agent has asked to delete the task.
	DeleteAsked bool
	// Teammate is the task's latest session, if that is another clone's.
	Teammate *schema.Pointer
}

// Need says why nothing more happens to a task until a person acts. It is empty if no person is needed.
type Need string

// A task that has several of these needs is said to have the first.
const (
	// NeedDelete is an agent's request to delete the task.
	NeedDelete Need = "delete"
	// NeedBlocked is a card that is blocked until it is retried.
	NeedBlocked Need = "blocked"
	// NeedGate is a card that waits at a gate to be approved or rejected.
	NeedGate Need = "gate"
	// NeedWaiting is an agent that waits for an answer at its terminal.
	NeedWaiting Need = "waiting"
	// NeedFailed is an agent that has failed.
	NeedFailed Need = "failed"
)

// NeedOf says why a task needs a person. A card that only waits for room, a task or its workflow needs none.
func NeedOf(task *Task, indicators Indicators) Need {
	switch {
	case indicators.DeleteAsked:
		return NeedDelete
	case task.Stage == IsBlocked:
		return NeedBlocked
	case task.Stage == AtGate:
		return NeedGate
	case indicators.Shifting:
		return ""
	case task.Stage != "" && !task.hasLiveSession():
		return "" // the pipeline goes on, however the last session ended
	}
	return AgentNeedOf(task)
}

// AgentNeedOf is the part of NeedOf that concerns the task's session, for a list of sessions.
func AgentNeedOf(task *Task) Need {
	session := task.Session
	switch {
	case session == nil:
		return ""
	case session.State == schema.SessionWaiting && session.RetryAt.IsZero():
		return NeedWaiting
	case session.State == schema.SessionFailed && task.Worktree != "": // a failure is over once the worktree is gone
		return NeedFailed
	}
	return ""
}
