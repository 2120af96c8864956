package tui

import (
	"cmp"

	tea "charm.land/bubbletea/v2"
	"charm.land/huh/v2"

	"kangentic/cmd/internal/editor"
	"kangentic/cmd/internal/tui/dialog"
	"kangentic/cmd/internal/tui/jobs"
	"kangentic/hooks"
	"kangentic/schema"
)

// blankTask is a task for the column under the cursor. It starts no agent: that takes a move, or p.
func (a *actions) blankTask() hooks.NewTask {
	lane := a.cursor.Lanes()[a.cursor.Lane()]
	if lane.Ghost || lane.Role == schema.RoleDone {
		return hooks.NewTask{}
	}
	return hooks.NewTask{Column: lane.Name, Backlog: lane.Role == schema.RoleBacklog, NoSpawn: true}
}

func (a *actions) add() tea.Cmd {
	blank := a.blankTask()
	column := cmp.Or(blank.Column, a.cursor.Lanes()[0].Name)
	empty := dialog.TaskValues{TaskDocument: schema.TaskDocument{Priority: schema.PriorityNone}}
	form := dialog.NewTaskFields(empty, a.feed.Overview.Agents)
	return a.openJobForm("New task in "+column, form.Fields, func() jobs.Job {
		values := form.Values()
		task := editor.Fill(blank, values.TaskDocument)
		task.Base = values.Base
		task.BaseMustExist = true
		if values.Agent != "" {
			task.Pins = schema.Pins{schema.PinAgent: string(values.Agent)}
		}
		return jobs.Add(task, a.selectCard)
	})
}

func (a *actions) addInEditor() tea.Cmd {
	return a.queue.Start(jobs.AddInEditor(a.blankTask(), a.selectCard))
}

func (a *actions) edit(card *hooks.Card) tea.Cmd {
	values := dialog.TaskValues{
		TaskDocument: editor.DocumentOf(card.Task),
		Agent:        schema.AgentName(card.Pins[schema.PinAgent]),
		Base:         card.Base,
	}
	form := dialog.NewTaskFields(values, a.feed.Overview.Agents)
	shown := form.Values()
	title := "Edit " + card.ShortID
	if !form.HasDescription {
		title += " (E edits its description)"
	}

	wasLanded := card.Work.State == schema.WorkLanded
	landed := wasLanded
	fields := form.Fields
	if card.Branch != "" {
		no := huh.NewOption("no", false)
		yes := huh.NewOption("yes", true)
		fields = append(fields, dialog.ChoiceField("The base holds its work", &landed, no, yes))
	}
	return a.openJobForm(title, fields, func() jobs.Job {
		edit := difference(card, shown, form.Values())
		if landed != wasLanded {
			edit.Landed = new(landed)
		}
		return jobs.Edit(card, edit)
	})
}

// difference holds only what the person touched in the form.
func difference(card *hooks.Card, before, after dialog.TaskValues) hooks.Edit {
	edit := editor.Difference(card.Task, before.TaskDocument, after.TaskDocument)
	if after.Agent != before.Agent {
		edit.Pins = schema.Pins{schema.PinAgent: string(after.Agent)}
	}
	if after.Base != before.Base {
		edit.Base = &after.Base
	}
	return edit
}
