package view

import (
	"time"

	"kangentic/gitboard"
	"kangentic/schema"
)

// LogEntry is one event, for people and programs to read.
type LogEntry struct {
	ID      schema.EventID   `json:"id"`
	Event   schema.EventKind `json:"event"`
	Task    schema.TaskID    `json:"task"`
	ShortID string           `json:"shortId"`
	Title   string           `json:"title"`
	Summary string           `json:"summary"`
	From    string           `json:"from,omitempty"`
	To      string           `json:"to,omitempty"`
	Text    string           `json:"text,omitempty"`
	By      schema.Person    `json:"by"`
	Actor   schema.Actor     `json:"actor"`
	Agent   schema.AgentName `json:"agent,omitempty"`
	At      time.Time        `json:"at"`
	// Overrode is the value that this event replaced without its author having seen it.
	Overrode *Override `json:"overrode,omitempty"`
}

// EntriesOf returns an entry for each event. It leaves Overrode to the caller.
func EntriesOf(b *gitboard.Board, events []schema.Event) []LogEntry {
	entries := make([]LogEntry, len(events))
	shortID := b.ShortIDs(len(events))
	for i := range events {
		e := &events[i]
		entries[i] = LogEntry{
			ID:      e.ID,
			Event:   e.Kind,
			Task:    e.Task,
			ShortID: shortID(e.Task),
			Title:   e.Title,
			Summary: gitboard.Sentence(e),
			From:    e.From,
			To:      e.To,
			Text:    e.Text + e.Description,
			By:      e.By,
			Actor:   e.Actor,
			Agent:   e.Agent,
			At:      e.When(),
		}
	}
	return entries
}

// Override is a value that someone replaced without having seen it.
type Override struct {
	Field        gitboard.Field `json:"field"`
	Value        string         `json:"value"`
	By           schema.Person  `json:"by"`
	At           time.Time      `json:"at"`
	OverriddenBy schema.Person  `json:"overriddenBy"`
}

// OverrideOf returns an override as front ends show it.
func OverrideOf(o gitboard.Override) Override {
	return Override{Field: o.Field, Value: o.Value, By: o.By, At: o.At, OverriddenBy: o.WinnerBy}
}
