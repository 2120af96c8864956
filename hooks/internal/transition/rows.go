package transition

import (
	"fmt"

	"kangentic/schema"
)

const noAgent = "no agent is running"

func (m Move) exitRows() []Step {
	steps := m.rows(m.From, schema.GroupExit, m.From.Automations.OnExit)
	if m.live() && !m.Fresh {
		return steps
	}
	for _, step := range steps {
		if step.Row.Automation.Type == schema.AutomationSendMessage {
			step.Row.Skip = noAgent
		}
	}
	return steps
}

func (m Move) enterRows(hasAgent bool) []Step {
	steps := m.rows(m.To, schema.GroupEnter, m.To.Automations.OnEnter)
	for _, step := range steps {
		row := step.Row
		kind := row.Automation.Type
		needsWorktree := kind != schema.AutomationNotify && kind != schema.AutomationWebhook
		if m.To.Role != "" && needsWorktree {
			row.Skip = m.To.Name + " has no agent and no worktree, so only notify and webhook rows run on entering it"
		} else if kind == schema.AutomationSendMessage {
			m.skipOrHoldMessage(row, hasAgent)
		}
	}
	return steps
}

// skipOrHoldMessage marks a message on entering that cannot be sent at once.
func (m Move) skipOrHoldMessage(row *Row, hasAgent bool) {
	if m.From.Role == schema.RoleDone && len(m.Sessions) > 0 {
		row.Skip = "a card that comes back from Done resumes idle"
		return
	}
	if hasAgent {
		return
	}
	if m.paused() && m.To.AutoSpawn {
		row.Hold = true
		return
	}
	row.Skip = noAgent
}

// rows returns a step for each automation of a group.
func (m Move) rows(column schema.Column, group schema.AutomationGroup, automations []schema.Automation) []Step {
	if m.stays() || m.Quiet {
		return nil
	}
	var steps []Step
	for _, automation := range automations {
		if automation.Type == schema.AutomationSpawnAgent {
			continue // it is only the prompt's template
		}
		steps = append(steps, Step{
			Action:      RunRow,
			Row:         &Row{Automation: automation, Column: column, Group: group},
			Description: fmt.Sprintf("run %q (%s, %s of %s)", automation.Name, automation.Type, group, column.Name),
		})
	}
	return steps
}
