package engine

import "kangentic/hooks/internal/transition"

// mentionIdleColumn tells a person when the column that they chose does nothing with the card.
func (m *move) mentionIdleColumn(facts transition.Move) {
	arrives := facts.From.ID != facts.To.ID && facts.Intent == transition.FollowColumn
	if !arrives || facts.Quiet || m.hasMessage() || !m.engine.Caller.IsPerson() {
		return
	}
	// An agent that starts afresh is given the task, whatever the column.
	if facts.To.AutoSpawn && !transition.LeavesAgentIdle(m.steps) {
		return
	}
	layout, _ := m.engine.Consent.InForce()
	if notice, idle := transition.Idle(layout, facts.To); idle {
		m.engine.Notices.Tell(notice)
	}
}
