package hooks

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"kangentic/adapters/session"
	"kangentic/hooks/internal/automation"
	"kangentic/hooks/internal/transition"
	"kangentic/schema"
)

func (t *transit) limits() session.Limits {
	return session.Limits{
		Dir: userStateDir(), Sessions: t.config.Agent.MaxSessions, Reject: t.config.Agent.Overflow == schema.OverflowReject,
		Column: t.repo.CommonDir + "#" + string(t.to.ID), ColumnSessions: t.to.MaxAgents,
	}
}

// keepSession counts a live agent against its new column. If that is full, the agent stops and waits its turn.
func (t *transit) keepSession(ctx context.Context, launch transition.Launch) error {
	admitted, err := t.sessions.EnterColumn(ctx, t.id, t.limits())
	if admitted || err != nil && !errors.Is(err, session.ErrNotLive) {
		return err
	}
	if err := t.detect(ctx, launch); err != nil {
		return err
	}
	record, _, err := t.sessions.Latest(t.id)
	if err != nil {
		return err
	}
	launch.Continue = record.State == schema.SessionRunning
	if err := t.stopSession(ctx, t.id, session.StopOptions{Reason: t.to.Name + " is full"}); err != nil {
		return err
	}
	if err := t.prepareWorktree(ctx); err != nil {
		return err
	}
	return t.startSession(ctx, launch, nil)
}

// startSession starts the agent with the column's first message, if there is one and its guards let it through.
func (t *transit) startSession(ctx context.Context, launch transition.Launch, opening *transition.Row) error {
	var first session.Message
	if opening != nil {
		run, occasion, err := t.admit(ctx, *opening)
		if err != nil {
			return err
		}
		if run.Status != automation.Skipped {
			first = messageOf(run.ID, opening.Automation, occasion)
			t.log(run, automation.Pending, "the agent is starting")
		}
	}
	variables, err := t.variables(ctx)
	if err != nil {
		return err
	}
	spec := session.Spec{
		Task: t.id, Track: launch.Track, Branch: t.worktree.Branch, Agent: t.installation, Dir: t.worktree.Path, GitDirs: t.worktree.GitDirs,
		Resume: launch.Resume, Permission: launch.Permission, Model: launch.Model, Effort: launch.Effort,
		ApprovePlans: launch.ApprovePlans, Limits: t.limits(),
		Tools: t.config.MCP.Enabled, StaleAfter: time.Duration(t.config.StaleSeconds) * time.Second,
	}
	if t.opened != "" {
		if err := t.specifyRun(&spec); err != nil {
			return err
		}
	}
	var notes []string
	spec.Prompt, notes = launch.Opening(variables, first.Text)
	for _, note := range notes {
		spec.Messages = append(spec.Messages, session.Message{ID: session.MessageID(automation.NewRunID()), Text: note, When: session.WhenIdle})
	}
	inPrompt := launch.JoinsMessage || strings.TrimSpace(first.Text) == ""
	if !inPrompt {
		spec.Messages = append(spec.Messages, first)
	}
	for _, held := range t.memory.Held {
		spec.Messages = append(spec.Messages, session.Message{ID: session.MessageID(held.Run), Text: held.Text, When: session.WhenIdle})
	}
	if err := t.registerProject(); err != nil {
		return err
	}
	if _, err = t.sessions.Start(ctx, spec); errors.Is(err, session.ErrFull) {
		err = t.errFull()
	}
	switch {
	case err != nil && first.ID != "":
		t.logOutcome(automation.RunID(first.ID), automation.Failed, err.Error())
	case inPrompt && first.ID != "":
		t.logOutcome(automation.RunID(first.ID), automation.Succeeded, "it is a part of the agent's first prompt")
	}
	if err != nil {
		return err
	}
	t.started = &launch
	t.memory.Held = nil
	t.warn(t.passOnComments(ctx, t.id))
	t.memory.Chosen = cmp.Or(t.agent, t.memory.Chosen)
	for _, other := range t.waitsFor {
		t.notifyf("note: this task waits for %s, which is not done", other)
	}
	return nil
}

// passOn gives a move row's message to the agent in the card's new column, once that has finished its turn.
func (t *transit) passOn(ctx context.Context, message automation.HeldMessage) {
	if t.to.Role != "" {
		t.logOutcome(message.Run, automation.Succeeded, "moved to "+t.to.Name+", where there is no agent for its message")
		return
	}
	err := t.enqueue(ctx, session.Message{ID: session.MessageID(message.Run), Text: message.Text, When: session.WhenIdle})
	if errors.Is(err, session.ErrNotLive) {
		t.hold(message)
	} else if err != nil {
		t.logOutcome(message.Run, automation.Failed, err.Error())
	}
}
