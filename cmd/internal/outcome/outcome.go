// Package outcome decides what there is to tell about a move. The command line and the live board each word it.
package outcome

import (
	"kangentic/hooks"
	"kangentic/schema"
)

// Outcome is what became of a card and of its agent.
type Outcome struct {
	// Card is empty if the card stayed where it was and an agent started for it.
	Card Card
	// Agent is empty if none was started or queued.
	Agent Agent
}

// Card says what became of a card.
type Card string

// A card that WaitsToMove is still in its old column, and Task.HeadingFor names the next.
const (
	Added        Card = "added"
	Moved        Card = "moved"
	WaitsToMove  Card = "waitsToMove"
	AlreadyThere Card = "alreadyThere"
)

// Agent says what became of a card's agent, as the first word of a sentence.
type Agent string

// The session of an agent that is Queued has the reason.
const (
	Started Agent = "Started"
	Resumed Agent = "Resumed"
	Queued  Agent = "Queued"
)

// Of returns the outcome of a command that may have moved a card or started its agent.
func Of(moved hooks.Moved) Outcome {
	return Outcome{Card: cardOf(moved), Agent: agentOf(moved)}
}

func cardOf(moved hooks.Moved) Card {
	switch {
	case moved.From == "":
		return Added
	case moved.From != moved.Task.Column:
		return Moved
	case moved.Started != nil:
		return "" // the card stayed, and the start of its agent is all that there is to tell
	case moved.Task.HeadingFor != "":
		return WaitsToMove
	}
	return AlreadyThere
}

func agentOf(moved hooks.Moved) Agent {
	session := moved.Task.Session
	switch {
	case moved.Started == nil:
		return "" // the card stayed, and the start of its agent is all that there is to tell
	case session != nil && session.State == schema.SessionQueued:
		return Queued
	case moved.Started.Resume != "":
		return Resumed
	}
	return Started
}
