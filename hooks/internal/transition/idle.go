package transition

import (
	"slices"

	"kangentic/schema"
)

// Idle says that a column would do nothing with a card, and how to give it a job. It is false for a column that
// does something, and for one that is plainly meant only to hold cards.
func Idle(layout schema.Layout, column schema.Column) (schema.Notice, bool) {
	if hasEnabledRow(column) {
		return schema.Notice{}, false
	}
	if column.RunChecks && !column.Land && len(layout.Checks) == 0 && layout.ChecksUnreadable == nil {
		return schema.AboutLayout.Infof("%s checks nothing, since the board has no checks; %s adds one.",
			column.Name, schema.OpChecksAdd.Action()), true
	}
	if !repeatsEarlierColumn(layout, column) {
		return schema.Notice{}, false
	}
	const idle = "%s does nothing: a card's agent goes on there, and is told nothing; "
	addMessage := schema.OpAutomationAdd.Action()
	if slices.ContainsFunc(layout.Columns, func(c schema.Column) bool { return c.RunChecks || c.Land }) {
		return schema.AboutLayout.Infof(idle+"%s gives the column a message.", column.Name, addMessage), true
	}
	return schema.AboutLayout.Infof(idle+"%s sets up review, checks and landing, and %s gives a column a message.",
		column.Name, schema.OpLayoutUpgrade.Action(), addMessage), true
}

func hasEnabledRow(column schema.Column) bool {
	for _, row := range column.Automations.All() {
		if row.Enabled {
			return true
		}
	}
	return false
}

// repeatsEarlierColumn is true of a column that only continues the agent of one to its left, which can already write.
func repeatsEarlierColumn(layout schema.Layout, column schema.Column) bool {
	if !continuesMainAgent(column) || column.Kind != "" {
		return false
	}
	for _, earlier := range layout.Columns {
		if earlier.ID == column.ID {
			break
		}
		sameAgent := earlier.AgentOverride == column.AgentOverride
		if continuesMainAgent(earlier) && sameAgent {
			return true
		}
	}
	return false
}

func continuesMainAgent(column schema.Column) bool {
	resumes := column.SessionTarget == schema.TargetMain && column.SessionSpawnStrategy == schema.SpawnOrResume
	return column.AutoSpawn && resumes && !ReadOnly(column.PermissionMode)
}
