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

// ReadOnly reports whether a mode keeps an agent from editing files.
func ReadOnly(mode schema.PermissionMode) bool {
	return mode == schema.PermissionPlan || mode == schema.PermissionDontAsk
}

// agent resolves from the person's word, the task's pin, the column and the config. A card that stays keeps its agent.
func (m Move) agent() schema.AgentName {
	if named := m.named(); named != nil {
		return named.Agent
	}
	pinned := schema.AgentName(m.Pins[schema.PinAgent])
	return cmp.Or(m.Agent, pinned, m.keptAgent(), m.To.AgentOverride, m.Chosen, m.Config.Agent.Default)
}

// keptAgent is the agent that a card which stays in its column already has there, or empty.
func (m Move) keptAgent() schema.AgentName {
	if !m.stays() || m.To.Runs() {
		return ""
	}
	latest := m.lastAgent()
	if latest == nil || latest.Track != m.track() {
		return ""
	}
	return latest.Agent
}

// changesAgent is true when another agent takes over a task that has not pinned one.
// The task's model and effort pins then make no sense.
func (m Move) changesAgent() bool {
	if m.To.Kind == schema.KindScript || m.Pins[schema.PinAgent] != "" || m.named() != nil {
		return false
	}
	latest := m.lastAgent()
	return latest != nil && latest.Agent != m.agent()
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
// So does a reviewer's read-only mode: a pin is meant for the agent that does the task.
func (m Move) permission() schema.PermissionMode {
	hasReviewer := m.To.SessionTarget == schema.TargetIsolated && ReadOnly(m.To.PermissionMode)
	if m.To.PermissionMode == schema.PermissionPlan || hasReviewer {
		return m.To.PermissionMode
	}
	pinned := schema.PermissionMode(m.Pins[schema.PinPermission])
	return cmp.Or(pinned, m.To.PermissionMode, m.Config.Agent.PermissionMode)
}

func (m Move) track() schema.Track {
	if named := m.named(); named != nil {
		return named.Track
	}
	return TrackOf(m.To)
}

// TrackOf is the conversation that a column's agent has.
func TrackOf(column schema.Column) schema.Track {
	if column.SessionTarget == schema.TargetIsolated {
		return ownTrack(column)
	}
	return schema.MainTrack
}

func ownTrack(column schema.Column) schema.Track { return schema.Track("column:" + column.ID) }

// launch is how to start the destination's agent, resuming the conversation that it has on that track.
func (m Move) launch() Launch {
	if m.To.Kind == schema.KindScript {
		return Launch{Agent: ScriptAgent, Track: ownTrack(m.To), PromptTemplate: "{{taskId}}"}
	}
	launch := Launch{
		Agent:          m.agent(),
		Permission:     m.permission(),
		Track:          m.track(),
		ApprovePlans:   m.To.PlanApproval == schema.PlanAutomatic,
		PromptTemplate: m.promptTemplate(),
		Brief:          m.Brief,
	}
	launch.Model, launch.Effort = m.asked()
	if launch.Agent == m.Config.Agent.Default {
		launch.Model = cmp.Or(launch.Model, m.Config.Agent.Model)
		launch.Effort = cmp.Or(launch.Effort, m.Config.Agent.Effort)
	}
	launch.Resume = m.sessionToResume(launch.Agent, launch.Track)
	launch.Handoff = m.handoffTo(launch.Agent)
	// Given the task alone, an agent that joins later would set about doing it again.
	joinsLater := m.lastAgent() != nil || launch.Track != schema.MainTrack || m.To.Runs()
	launch.JoinsMessage = launch.Resume == "" && joinsLater
	return m.withoutSelfPromotion(launch)
}

// withoutSelfPromotion keeps an agent from gaining anything by moving its own card: a wider mode, or automatic
// approval of its plan. Another agent, and the agent of another track, get what their column says.
func (m Move) withoutSelfPromotion(launch Launch) Launch {
	mover := m.latest()
	if !m.ByOwnAgent || mover == nil || mover.Agent != launch.Agent || mover.Track != launch.Track {
		return launch
	}
	if Narrower(mover.Permission, launch.Permission) {
		launch.Withheld = launch.Permission
		launch.Permission = mover.Permission
		launch.ApprovePlans = mover.ApprovesPlans
	}
	if ReadOnly(mover.Permission) && !mover.ApprovesPlans {
		launch.ApprovePlans = false
	}
	return launch
}

// takesMode is false for a custom command, which is never told its permission mode.
func takesMode(agent schema.AgentName) bool {
	_, builtin := adapters.CapabilitiesOf(agent)
	return builtin
}

// promptTemplate is that of the column's last spawn_agent row that has one, or else the default.
func (m Move) promptTemplate() string {
	for _, row := range slices.Backward(m.To.Automations.OnEnter) {
		if row.Type == schema.AutomationSpawnAgent && row.Enabled && row.PromptTemplate != "" {
			return row.PromptTemplate
		}
	}
	return "{{task_xml}}{{workflow_xml}}{{attachments}}"
}

// sessionToResume is the agent's latest session on the track, or empty for a new conversation.
func (m Move) sessionToResume(agent schema.AgentName, track schema.Track) schema.SessionID {
	if m.startsOver(agent) {
		return ""
	}
	for _, session := range slices.Backward(m.Sessions) {
		if session.Track == track && session.Agent == agent {
			return session.ID
		}
	}
	return ""
}

func (m Move) startsOver(agent schema.AgentName) bool {
	if m.Fresh {
		return true
	}
	if m.named() == nil && !m.stays() && m.To.SessionSpawnStrategy == schema.SpawnAlwaysNew {
		return true
	}
	// An agent that cannot resume would answer the task before it had read the run's brief.
	capabilities, _ := adapters.CapabilitiesOf(agent)
	return m.To.Runs() && !capabilities.Resume
}

// handoffTo is nil unless the column hands another agent's work over to this one.
func (m Move) handoffTo(agent schema.AgentName) *Handoff {
	if !m.To.HandoffContext || m.Fresh || m.named() != nil {
		return nil
	}
	// The agent has yet to hear what its own session that never began was to be told.
	m.Sessions = slices.DeleteFunc(slices.Clone(m.Sessions), func(s Session) bool { return s.NeverBegan && s.Agent == agent })
	latest := m.lastAgent()
	if latest == nil || latest.Agent == agent {
		return nil
	}
	return &Handoff{Agent: latest.Agent, HistoryFile: latest.HistoryFile}
}
