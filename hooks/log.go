package hooks

import (
	"context"
	"slices"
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

func entriesOf(b *gitboard.Board, events []schema.Event) []LogEntry {
	entries := make([]LogEntry, len(events))
	shortID := b.ShortIDs(len(events))
	for i := range events {
		e := &events[i]
		entries[i] = LogEntry{
			ID: e.ID, Event: e.Kind, Task: e.Task, ShortID: shortID(e.Task), Title: e.Title, Summary: gitboard.Sentence(e),
			From: e.From, To: e.To, Text: e.Text + e.Description, By: e.By, Actor: e.Actor, Agent: e.Agent, At: e.At,
		}
	}
	return entries
}

// Log returns the history of a task, or with no name of the board, oldest
// first. A limit above zero keeps that many of the newest events.
func (p *Project) Log(ctx context.Context, name string, limit int) (entries []LogEntry, err error) {
	err = p.view(ctx, func(b *gitboard.Board) error {
		ids := b.IDs("")
		if name != "" {
			task, err := b.FindEvenDeleted(name)
			if err != nil {
				return err
			}
			ids = slices.Values([]schema.TaskID{task.ID})
		}
		var events []schema.Event
		newest := func() {
			gitboard.SortEvents(events)
			if limit > 0 && len(events) > limit {
				events = slices.Delete(events, 0, len(events)-limit)
			}
		}
		overrides := map[schema.EventID]Override{}
		for id := range ids {
			task := b.Task(id)
			for _, override := range task.Overrides {
				overrides[override.Winner] = overrideOf(override)
			}
			events = append(events, task.Events...)
			if limit > 0 && len(events)/4 > limit {
				newest()
			}
		}
		newest()
		entries = entriesOf(b, events)
		for i, entry := range entries {
			if override, ok := overrides[entry.ID]; ok {
				entries[i].Overrode = &override
			}
		}
		return nil
	})
	return entries, err
}
