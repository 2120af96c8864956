package view

import (
	"cmp"
	"time"

	"kangentic/adapters/session"
	"kangentic/schema"
)

// Session is a task's latest session in this clone.
type Session struct {
	ID    schema.SessionID    `json:"id"`
	Agent schema.AgentName    `json:"agent"`
	State schema.SessionState `json:"state"`
	// Since is when it came to stand as it does.
	Since       time.Time `json:"since"`
	LastMessage string    `json:"lastMessage"`
	Reason      string    `json:"reason,omitempty"`
	Command     []string  `json:"command,omitempty"`
	ExitCode    *int      `json:"exitCode,omitempty"`
	LastOutput  string    `json:"lastOutput,omitempty"`

	Track      schema.Track          `json:"track"`
	Permission schema.PermissionMode `json:"permissionMode"`
	// Model is the one that the agent reports, else the one that it was asked to use.
	Model          string       `json:"model"`
	Recent         []string     `json:"recentMessages"`
	Usage          schema.Usage `json:"usage"`
	ContextPercent *int         `json:"contextPercent"`
	// Prompt is what a waiting agent asks, if it has said.
	Prompt *schema.Prompt `json:"prompt,omitempty"`
	// RetryAt is when a turn that the model's server had no room for is tried again.
	RetryAt time.Time `json:"retryAt,omitzero"`
	// StartedOverFrom is the session that holds the conversation which a resume could not find.
	StartedOverFrom schema.SessionID `json:"startedOverFrom,omitempty"`
}

// SessionOf returns the part of a session's record that front ends show.
func SessionOf(record session.Record) *Session {
	return &Session{
		ID:              record.ID,
		Agent:           record.Agent,
		State:           record.State,
		Since:           record.Since,
		LastMessage:     record.LastMessage,
		Reason:          record.Reason,
		Command:         record.Command,
		ExitCode:        record.ExitCode,
		LastOutput:      record.LastOutput,
		Track:           record.Track,
		Permission:      record.Permission,
		Model:           cmp.Or(record.ActiveModel, record.Model),
		Recent:          OrEmpty(record.Recent),
		Usage:           UsageOf(record),
		ContextPercent:  record.ContextPercent,
		Prompt:          record.Prompt,
		RetryAt:         record.RetryAt,
		StartedOverFrom: record.StartedOverFrom,
	}
}

// OpenPrompt returns what the task's agent asks, or nil.
func (t *Task) OpenPrompt() *schema.Prompt {
	if t.Session == nil {
		return nil
	}
	return t.Session.Prompt
}

// UsageOf returns what a session has used, with the number of its turns.
func UsageOf(record session.Record) schema.Usage {
	usage := record.Usage
	usage.Turns = record.Turns
	return usage
}
