package view

import (
	"kangentic/adapters/session"
	"kangentic/schema"
)

// Queue says what keeps a task's session queued.
type Queue struct {
	Limit QueueLimit `json:"limit"`
	// Places is how many sessions that limit admits.
	Places int `json:"places"`
	// Holders are the sessions that have those places, the idle ones first.
	Holders []PlaceHolder `json:"holders"`
	// Ahead counts the queued sessions that start first.
	Ahead int `json:"ahead"`
}

// QueueLimit names the limit that is reached.
type QueueLimit string

// These are agent.maxConcurrentSessions, and a column's maxAgents.
const (
	SessionsLimit QueueLimit = "sessions"
	ColumnLimit   QueueLimit = "column"
)

// PlaceHolder is a session that has a place. All its fields are empty if it is just starting, or its project cannot be read.
type PlaceHolder struct {
	Task schema.TaskID `json:"task"`
	// ShortID and Title are set for a task of this project, and Project, a path, for one of another.
	ShortID string              `json:"shortId,omitempty"`
	Title   string              `json:"title,omitempty"`
	Project string              `json:"project,omitempty"`
	Branch  schema.Branch       `json:"branch"`
	Agent   schema.AgentName    `json:"agent"`
	State   schema.SessionState `json:"state"`
}

// HasYielded reports whether an idle session gave its place to a queued one. It counts as idle, and a message brings it back.
func HasYielded(record *session.Record) bool { return record.Cause == session.CauseYielded }
