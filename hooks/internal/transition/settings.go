package transition

import (
	"cmp"
	"slices"

	"kangentic/adapters"
	"kangentic/schema"
)

// UnderProfile returns a column as a task with that profile sees it. An unknown profile changes nothing.
func UnderProfile(column schema.Column, layout schema.Layout, profileID string) schema.Column {
	at := slices.IndexFunc(layout.Profiles, func(p schema.Profile) bool { return p.ID == profileID })
	if at < 0 || column.Role != "" {
		return column
	}
	entry := layout.Profiles[at].Columns[column.ID]
	override(&column.AgentOverride, entry.AgentOverride, "")
	override(&column.ModelOverride, entry.ModelOverride, "")
	override(&column.EffortOverride, entry.EffortOverride, "")
	override(&column.PermissionMode, entry.PermissionMode, "")
	override(&column.AutoSpawn, entry.AutoSpawn, true)
	override(&column.HandoffContext, entry.HandoffContext, false)
	override(&column.SessionTarget, entry.SessionTarget, schema.TargetMain)
	override(&column.SessionSpawnStrategy, entry.SessionSpawnStrategy, schema.SpawnOrResume)
	override(&column.PlanExitTarget, entry.PlanExitTarget, "")
	column.AutoSpawn = column.AutoSpawn && column.Kind != schema.KindGate
	return column
}

func override[T comparable](setting *T, with schema.Override[T], byDefault T) {
	switch {
	case with.Value != nil:
		*setting = *with.Value
	case with.Set:
		*setting = byDefault
	}
}

// Narrower reports whether mode a lets an agent do less than mode b.
func Narrower(a, b schema.PermissionMode) bool {
	return slices.Index(schema.PermissionModes(), a) < slices.Index(schema.PermissionModes(), b)
}

// agent resolves from the person's word, the task's pin, the column and the config. A card that stays keeps its agent.
func (m Move) agent() schema.AgentName {
	var current schema.AgentName
	if latest := m.lastAgent(); latest != nil && m.stays() && latest.Track == m.track() && !m.To.Runs() {
		current = latest.Agent
	}
	return cmp.Or(m.Agent, schema.AgentName(m.Pins[schema.PinAgent]), current, m.To.AgentOverride, m.Chosen, m.Config.Agent.Default)
}

// changesAgent is true when another agent takes over a task that has not pinned one. Its model and effort pins then make no sense.
func (m Move) changesAgent() bool {
	latest := m.lastAgent()
	return latest != nil && m.To.Kind != schema.KindScript && latest.Agent != m.agent() && m.Pins[schema.PinAgent] == ""
}

// asked returns the model and effort that the task or the column names. Only those restart a session.
// A model's name means something only to the agent that it was chosen for.
func (m Move) asked() (model, effort string) {
	if !m.changesAgent() {
		model = m.Pins[schema.PinModel]
		effort = m.Pins[schema.PinEffort]
	}
	if m.agent() == cmp.Or(m.To.AgentOverride, m.Config.Agent.Default) {
		model = cmp.Or(model, m.To.ModelOverride)
		effort = cmp.Or(effort, m.To.EffortOverride)
	}
	return model, effort
}

// permission lets a column's plan mode beat a pin, since that column exists to keep agents from writing.
func (m Move) permission() schema.PermissionMode {
	if m.To.PermissionMode == schema.PermissionPlan {
		return schema.PermissionPlan
	}
	return cmp.Or(schema.PermissionMode(m.Pins[schema.PinPermission]), m.To.PermissionMode, m.Config.Agent.PermissionMode)
}

func (m Move) track() schema.Track {
	if m.To.SessionTarget == schema.TargetIsolated {
		return schema.Track("column:" + m.To.ID)
	}
	return schema.MainTrack
}

// launch is how to start the destination's agent, resuming the conversation that it has on that track.
func (m Move) launch() Launch {
	if m.To.Kind == schema.KindScript {
		return Launch{Agent: ScriptAgent, Track: schema.Track("column:" + m.To.ID), PromptTemplate: "{{taskId}}"}
	}
	launch := Launch{
		Brief: m.Brief, Agent: m.agent(), Permission: m.permission(), Track: m.track(),
		ApprovePlans: m.To.PlanApproval == schema.PlanAutomatic, PromptTemplate: "{{task_xml}}{{workflow_xml}}{{attachments}}",
	}
	launch.Model, launch.Effort = m.asked()
	if launch.Agent == m.Config.Agent.Default {
		launch.Model = cmp.Or(launch.Model, m.Config.Agent.Model)
		launch.Effort = cmp.Or(launch.Effort, m.Config.Agent.Effort)
	}
	startsOver := m.Fresh || !m.stays() && m.To.SessionSpawnStrategy == schema.SpawnAlwaysNew
	if caps, _ := adapters.CapabilitiesOf(launch.Agent); m.To.Runs() && !caps.Resume {
		startsOver = true // it would answer the task before it had read the brief
	}
	for _, session := range m.Sessions {
		if session.Track == launch.Track && session.Agent == launch.Agent && !startsOver {
			launch.Resume = session.ID
		}
	}
	latest := m.lastAgent()
	if latest != nil && latest.Agent != launch.Agent && m.To.HandoffContext && !m.Fresh {
		launch.Handoff = &Handoff{Agent: latest.Agent, HistoryFile: latest.HistoryFile}
	}
	// Given the task alone, an agent that joins later would set about doing it again.
	launch.JoinsMessage = launch.Resume == "" && (latest != nil || launch.Track != schema.MainTrack || m.To.Runs())
	for _, row := range m.To.Automations.OnEnter {
		if row.Type == schema.AutomationSpawnAgent && row.Enabled && row.PromptTemplate != "" {
			launch.PromptTemplate = row.PromptTemplate
		}
	}
	return launch
}
