package roomtest

import (
	"slices"
	"strings"
	"testing"

	"kangentic/hooks/internal/automation"
	"kangentic/hooks/internal/local"
	"kangentic/hooks/internal/task"
	"kangentic/hooks/internal/view"
	"kangentic/schema"
)

// Add has the person add a task to a column.
func (p *Project) Add(title, column string) schema.TaskID {
	p.t.Helper()
	added, err := p.Person.Tasks.Add(p.t.Context(), task.NewTask{Title: title, Column: column})
	Must(p.t, err)
	return added.Task.ID
}

// Move has the person move a card.
func (p *Project) Move(id schema.TaskID, column string) error {
	_, err := p.Person.Tasks.Move(p.t.Context(), task.Move{Task: string(id), Column: column})
	return err
}

// Reply ends the turn of a task's agent, and reacts to that.
func (p *Project) Reply(id schema.TaskID, reply string) {
	p.t.Helper()
	Must(p.t, p.Automation.TurnEnd.React(p.t.Context(), p.Sessions.EndTurn(id, reply)))
}

// Advance does the work of the process that moves the waiting cards on.
func (p *Project) Advance() {
	p.t.Helper()
	Must(p.t, p.Automation.Advance.All(p.t.Context()))
}

// Task returns a task as front ends show it.
func (p *Project) Task(id schema.TaskID) view.Task {
	p.t.Helper()
	found, err := p.observer.Cards.Task(p.t.Context(), id)
	Must(p.t, err)
	return found
}

// Events returns all that the board has recorded of a task.
func (p *Project) Events(id schema.TaskID) []schema.Event {
	p.t.Helper()
	found, err := p.observer.Board.Find(p.t.Context(), string(id))
	Must(p.t, err)
	return found.Events
}

// IsPending reports whether the clone has that work to finish for a task.
func (p *Project) IsPending(work local.Work, id schema.TaskID) bool {
	return slices.Contains(p.observer.Pending.All()[work], id)
}

// Outcomes returns the status of each of a task's runs of a row, oldest first.
func (p *Project) Outcomes(id schema.TaskID, row string) []automation.Status {
	p.t.Helper()
	runs, err := p.observer.Records.Runs(p.t.Context(), string(id))
	Must(p.t, err)
	var outcomes []automation.Status
	for _, run := range runs {
		if run.Name == row {
			outcomes = append(outcomes, run.Status)
		}
	}
	return outcomes
}

// WantCard fails the test unless a card is in a column, with or without an agent.
func (p *Project) WantCard(id schema.TaskID, column string, agent Presence) {
	p.t.Helper()
	card := p.Task(id)
	if card.Column != column {
		p.t.Fatalf("%q is in %s, want %s", card.Title, card.Column, column)
	}
	if got := Presence(p.Sessions.IsLive(id)); got != agent {
		p.t.Fatalf("%q in %s has an agent: %t, want %t", card.Title, column, got, agent)
	}
}

// Presence says whether a card has a live agent.
type Presence bool

// WantCard takes one of these.
const (
	WithAgent    Presence = true
	WithoutAgent Presence = false
)

// WantBlocked fails the test unless a card is blocked for a reason that contains text, and the person was told.
func (p *Project) WantBlocked(id schema.TaskID, text string) {
	p.t.Helper()
	card := p.Task(id)
	if !card.Blocked || !strings.Contains(card.BlockedReason, text) {
		p.t.Fatalf("%q has the stage %q and the reason %q, want it blocked with %q",
			card.Title, card.Stage, card.BlockedReason, text)
	}
	p.WantNotification(id, text)
}

// WantNotification fails the test unless a notification about a task contains text.
func (p *Project) WantNotification(id schema.TaskID, text string) {
	p.t.Helper()
	notifications, err := automation.Inbox(p.observer.Clone.Home).Read()
	Must(p.t, err)
	for _, notification := range notifications {
		if notification.Task == id && strings.Contains(notification.Body, text) {
			return
		}
	}
	p.t.Fatalf("no notification says %q: %+v", text, notifications)
}

// WantNotice fails the test unless a notice contains text.
func (p *Project) WantNotice(text string) {
	p.t.Helper()
	for _, notice := range p.Notices {
		if strings.Contains(notice.String(), text) {
			return
		}
	}
	p.t.Fatalf("no notice says %q: %v", text, p.Notices)
}

// Must fails the test if there is an error.
func Must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// WantError fails the test unless there is an error that contains text.
func WantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Fatalf("the error is %v, want one that says %q", err, text)
	}
}
