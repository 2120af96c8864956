package tui

import (
	"strings"

	tea "charm.land/bubbletea/v2"
	"charm.land/huh/v2"

	"kangentic/cmd/internal/tui/card"
	"kangentic/cmd/internal/tui/dialog"
	"kangentic/cmd/internal/tui/jobs"
	"kangentic/cmd/internal/tui/keys"
	"kangentic/gitboard"
	"kangentic/hooks"
	"kangentic/schema"
)

// onCards binds keys that act on the marked cards, or on the cursor's card if none is marked.
// The details show one card, so there a key is for that one.
func (b *boardScreen) onCards(names string, do func([]*hooks.Card) tea.Cmd) keys.Binding {
	return keys.Bind(names, func() tea.Cmd {
		chosen := b.cursor.Chosen()
		if shown := b.cursor.Card(); b.pane.IsOpen() && shown != nil {
			chosen = []*hooks.Card{shown}
		}
		if len(chosen) == 0 {
			return nil
		}
		return do(chosen)
	})
}

// onOneOrSeveral is onCards for keys that treat a single card differently.
func (b *boardScreen) onOneOrSeveral(
	names string, one func(*hooks.Card) tea.Cmd, several func([]*hooks.Card) tea.Cmd,
) keys.Binding {
	return b.onCards(names, func(chosen []*hooks.Card) tea.Cmd {
		if len(chosen) == 1 {
			return one(chosen[0])
		}
		return several(chosen)
	})
}

func (b *boardScreen) markAndStep() {
	b.cursor.ToggleMark()
	b.cursor.Step(0, 1)
}

func (a *actions) unmarkAll() tea.Cmd {
	a.cursor.ClearMarks()
	return nil
}

func countCards(cards []*hooks.Card) string { return gitboard.Count(len(cards), "card") }

// listCards names each card on a line of its own.
func listCards(cards []*hooks.Card) string {
	var lines []string
	for _, each := range cards {
		lines = append(lines, each.ShortID+" "+schema.OneLine(each.Title))
	}
	return strings.Join(lines, "\n")
}

// pauseOrStart pauses the agents of the cards that have a live one. If none has, it starts them all.
func (a *actions) pauseOrStart(cards []*hooks.Card) tea.Cmd {
	var live []*hooks.Card
	for _, each := range cards {
		if card.IsLive(each) {
			live = append(live, each)
		}
	}
	if len(live) > 0 {
		pause := func(c *hooks.Card) jobs.Job { return jobs.Pause(c.ID, "") }
		return a.queue.Start(jobs.ForEach("Paused "+countCards(live)+".", live, pause))
	}
	return a.queue.Start(jobs.ForEach("Started or queued "+countCards(cards)+".", cards, startAgent))
}

func startAgent(c *hooks.Card) jobs.Job {
	if c.Session == nil {
		return jobs.Spawn(c)
	}
	return jobs.Resume(c)
}

func (a *actions) retry(cards []*hooks.Card) tea.Cmd {
	return a.queue.Start(jobs.ForEach("Retried "+countCards(cards)+".", cards, jobs.Retry))
}

func (a *actions) deleteSeveral(cards []*hooks.Card) tea.Cmd {
	text := listCards(cards) + "\n\nu takes them back, one at a time. Their agents stop and their worktrees go, but their work is kept."
	job := jobs.ForEach("Deleted "+countCards(cards)+".", cards, jobs.Delete)
	a.confirm("Delete "+countCards(cards)+"?", text, "delete", job)
	return nil
}

// editSeveral offers the fields that make sense for many cards at once. A field that is left empty changes nothing.
func (a *actions) editSeveral(cards []*hooks.Card) tea.Cmd {
	var priority schema.Priority
	var added, removed, assignee string
	fields := []huh.Field{
		dialog.PriorityField(&priority, huh.NewOption[schema.Priority]("as it is", "")),
		dialog.LineField("Labels to add, with commas between", &added),
		dialog.LineField("Labels to remove", &removed),
		dialog.LineField("New assignee", &assignee),
	}
	return a.openJobForm("Edit "+countCards(cards), fields, func() jobs.Job {
		edit := hooks.Edit{AddLabels: dialog.SplitLabels(added), RemoveLabels: dialog.SplitLabels(removed)}
		if priority != "" {
			edit.Priority = new(priority)
		}
		if name := strings.TrimSpace(assignee); name != "" {
			edit.Assignee = &name
		}
		editCard := func(c *hooks.Card) jobs.Job { return jobs.Edit(c, edit) }
		return jobs.ForEach("Edited "+countCards(cards)+".", cards, editCard)
	})
}
