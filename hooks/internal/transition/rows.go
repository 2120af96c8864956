package transition

import (
	"fmt"

	"kangentic/schema"
)

func (m Move) exitRows() []Step {
	return m.rows(m.From, schema.GroupExit, m.From.Automations.OnExit, func(row *Row) {
		if row.Automation.Type == schema.AutomationSendMessage && (!m.live() || m.Fresh) {
			row.Skip = "no agent is running"
		}
	})
}

func (m Move) enterRows(hasAgent bool) []Step {
	return m.rows(m.To, schema.GroupEnter, m.To.Automations.OnEnter, func(row *Row) {
		kind := row.Automation.Type
		switch {
		case m.To.Role != "" && kind != schema.AutomationNotify && kind != schema.AutomationWebhook:
			row.Skip = m.To.Name + " has no agent and no worktree, so only notify and webhook rows run on entering it"
		case kind != schema.AutomationSendMessage:
		case m.From.Role == schema.RoleDone && len(m.Sessions) > 0:
			row.Skip = "a card that comes back from Done resumes idle"
		case hasAgent:
		case m.paused() && m.To.AutoSpawn:
			row.Hold = true
		default:
			row.Skip = "no agent is running"
		}
	})
}

func (m Move) rows(column schema.Column, group schema.AutomationGroup, automations []schema.Automation, adjust func(*Row)) (steps []Step) {
	if m.stays() || m.Quiet {
		return nil
	}
	for _, automation := range automations {
		if automation.Type == schema.AutomationSpawnAgent {
			continue // it is only the prompt's template
		}
		row := &Row{Automation: automation, Column: column, Group: group}
		adjust(row)
		steps = append(steps, Step{
			Action: RunRow, Row: row, Description: fmt.Sprintf("run %q (%s, %s of %s)", automation.Name, automation.Type, group, column.Name),
		})
	}
	return steps
}
