package view

import (
	"testing"
	"time"

	"kangentic/adapters/session"
	"kangentic/gitboard"
	"kangentic/schema"
)

func TestAttentionOf(t *testing.T) {
	noon := time.Date(2026, time.March, 1, 12, 0, 0, 0, time.UTC)
	standing := func(state schema.SessionState, turn session.Turn) session.Record {
		return session.Record{State: state, LastTurn: turn, Since: noon, RepliedAt: noon}
	}
	waiting := standing(schema.SessionWaiting, session.TurnOpen)
	replied := standing(schema.SessionIdle, session.TurnOver)
	failed := standing(schema.SessionFailed, session.TurnOpen)
	paused := standing(schema.SessionSuspended, session.TurnCut)
	restarted := paused
	restarted.Cause = session.CauseInterrupted
	retrying := standing(schema.SessionWaiting, session.TurnFailed)
	retrying.RetryAt = noon

	// change alters a card that is in an ordinary column, and has a worktree.
	type change func(*Task, *Circumstances)
	atStage := func(stage Stage) change { return func(task *Task, _ *Circumstances) { task.Stage = stage } }
	done := func(task *Task, c *Circumstances) {
		task.Worktree = ""
		c.Column.Role = schema.RoleDone
	}
	for name, test := range map[string]struct {
		record session.Record
		change change
		want   AttentionKind
	}{
		"at work":                 {record: standing(schema.SessionRunning, session.TurnOpen)},
		"at a prompt":             {record: waiting, want: AttentionWaiting},
		"at a prompt, in a run":   {record: waiting, change: atStage(InRun), want: AttentionWaiting},
		"the gate comes first":    {record: waiting, change: atStage(AtGate), want: AttentionGate},
		"counting down":           {record: retrying},
		"a failed turn":           {record: standing(schema.SessionIdle, session.TurnFailed), want: AttentionFailed},
		"exited at a limit":       {record: standing(schema.SessionFailed, session.TurnLimited), want: AttentionLimited},
		"failed":                  {record: failed, want: AttentionFailed},
		"failed, and done":        {record: failed, change: done},
		"failed, and sent onward": {record: failed, change: atStage(Heading)},
		"paused":                  {record: paused},
		"restarted":               {record: restarted, want: AttentionInterrupted},
		"restarted, and done":     {record: restarted, change: done},
		"replied":                 {record: replied, want: AttentionReply},
		"replied and exited":      {record: standing(schema.SessionExited, session.TurnOver), want: AttentionReply},
		"replied to a pipeline":   {record: replied, change: atStage(InRun)},
		"replied, and looked at":  {record: replied, change: func(_ *Task, c *Circumstances) { c.Looked = noon }},
		"in the middle of a move": {record: failed, change: func(_ *Task, c *Circumstances) { c.Shifting = true }},
		"deleted":                 {record: waiting, change: func(_ *Task, c *Circumstances) { c.Card.Deleted = true }},
	} {
		task := Task{Worktree: "worktree", Session: SessionOf(test.record)}
		c := Circumstances{Card: &gitboard.Card{}, Column: &gitboard.Column{}, Now: noon, Record: &test.record}
		if test.change != nil {
			test.change(&task, &c)
		}
		var got AttentionKind
		if attention := AttentionOf(&task, &c); attention != nil {
			got = attention.Kind
		}
		if got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}
