package engine

import (
	"context"
	"fmt"

	"kangentic/hooks/internal/automation"
	"kangentic/hooks/internal/transition"
	"kangentic/schema"
)

// relabelMode is for a session that is kept although it leaves a read-only mode. Only a custom command is, since it
// is never told its mode; but its card must not go on saying "plan".
func (s *Service) relabelMode(ctx context.Context, task schema.TaskID, mode schema.PermissionMode) {
	record, _, _ := s.Sessions.Latest(task) // planning has just read it
	if transition.ReadOnly(record.Permission) && record.Permission != mode {
		_ = s.Sessions.RelabelMode(ctx, task, mode) // an older supervisor keeps its label
	}
}

// mentionWithheldMode tells the agent, and the person, that the agent's own move has left it unable to edit files.
func mentionWithheldMode(ctx context.Context, m *move, launch transition.Launch) {
	if launch.Withheld == "" || !transition.ReadOnly(launch.Permission) {
		return
	}
	m.engine.Notices.About(schema.AboutSession).Infof(
		"You stay in %s mode, since your own move does not widen it. A person can let you go on.", launch.Permission)
	if !m.changesColumn() {
		return
	}
	wayOn := schema.OpResume.On(m.task.ID).String()
	if m.to.Runs() {
		wayOn = fmt.Sprintf("%s and then %s", schema.OpPause.On(m.task.ID), schema.OpRetry.On(m.task.ID))
	}
	body := fmt.Sprintf("%s moved its own card to %s, and stays in %s mode; %s lets it go on in %s mode",
		launch.Agent, m.to.Name, launch.Permission, wayOn, launch.Withheld)
	m.engine.Notices.Warn(m.engine.Inbox.Raise(ctx, m.task.ID, automation.CauseReadOnly, m.task.Card.Title, body))
}
