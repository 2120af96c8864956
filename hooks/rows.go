package hooks

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"kangentic/adapters/session"
	"kangentic/gitboard"
	"kangentic/gitboard/layout"
	"kangentic/hooks/internal/automation"
	"kangentic/hooks/internal/transition"
	"kangentic/schema"
)

const (
	notApproved        = "it came through git or from an agent, and is not approved; `kangentic apply` shows it and asks"
	noJudge            = "its condition needs an agent to judge it; name one with `kangentic config set automation.agent NAME`"
	inMainCheckout     = "runs in the main checkout, since the task has no worktree"
	defaultScriptLimit = 10 * time.Minute
)

func (t *turn) occasion(ctx context.Context, row transition.Row) (automation.Occasion, error) {
	variables, err := t.variables(ctx)
	if err != nil {
		return automation.Occasion{}, err
	}
	variables["column"], variables["fromColumn"], variables["toColumn"] = row.Column.Name, t.fromName, t.toName
	variables["trigger"], variables["agentReply"] = string(automation.TriggerOf(row.Group)), ""
	switch row.Group {
	case schema.GroupTurnEnd:
		variables["agentReply"] = t.reply
	case schema.GroupExit:
		record, _, _ := t.sessions.Latest(t.id) // with no session there is no reply
		variables["agentReply"] = record.LastMessage
	}
	key := automation.KeyOf(row.Column, row.Automation)
	return automation.Occasion{
		Card: t.card, Variables: variables, Reply: variables["agentReply"], UserMessages: t.userMessages,
		Runs: t.memory.Runs[key], RanThisVisit: row.Group == schema.GroupTurnEnd && slices.Contains(t.memory.Visit.Ran, key),
	}, nil
}

// obstacle says why a row must not run, short of asking the judge.
func (t *turn) obstacle(row transition.Row, occasion automation.Occasion) string {
	if !t.byHand {
		if reason := cmp.Or(automation.Obstacle(row.Automation, occasion), row.Skip); reason != "" {
			return reason
		}
	}
	// A row that is switched off was never offered for approval, so by hand it needs to have been on once.
	if risk, risky := layout.RowRisk(row.Column, row.Automation); risky && !t.layout.Allows(risk) {
		return notApproved
	} else if risky && !row.Automation.Enabled && !t.layout.Approved(risk) {
		return "it has never been switched on here, and so never approved; switch it on first"
	}
	if row.Automation.Condition.Agent != "" && t.config.Judge.Agent == "" && !t.byHand {
		return noJudge
	}
	return ""
}

// admit checks a row's guards. It logs a row that is skipped, and counts one that is not.
func (t *turn) admit(ctx context.Context, row transition.Row) (run automation.Run, occasion automation.Occasion, err error) {
	if occasion, err = t.occasion(context.WithoutCancel(ctx), row); err != nil {
		return run, occasion, err
	}
	run = automation.Run{
		ID: automation.NewRunID(), At: time.Now().UTC(), Task: t.id, Column: row.Column.Name,
		Trigger: automation.TriggerOf(row.Group), Name: row.Automation.Name, Type: row.Automation.Type,
	}
	reason := t.obstacle(row, occasion)
	loud := reason == notApproved || reason == noJudge
	if reason == "" && ctx.Err() != nil {
		reason = context.Cause(ctx).Error()
		loud = true
	}
	if condition := row.Automation.Condition.Agent; reason == "" && condition != "" && !t.byHand {
		var holds bool
		var failure error
		if err := t.aside(ctx, func() { holds, failure = t.judge(ctx, condition, occasion) }); err != nil {
			return run, occasion, err
		}
		loud = failure != nil
		if loud {
			reason = fmt.Sprintf("%s could not judge its condition: %v", t.config.Judge.Agent, failure)
		} else if !holds {
			reason = fmt.Sprintf("%s judged that its condition does not hold", t.config.Judge.Agent)
		}
	}
	if reason != "" {
		run.Status = automation.Skipped
		if loud {
			t.alert(ctx, fmt.Sprintf("%q in %s was skipped: %s", run.Name, run.Column, reason))
		}
		t.log(run, automation.Skipped, reason)
		return run, occasion, nil
	}
	key := automation.KeyOf(row.Column, row.Automation)
	if !t.byHand {
		t.memory.Runs[key]++
		if row.Group == schema.GroupTurnEnd {
			t.memory.Visit.Ran = append(t.memory.Visit.Ran, key)
		}
	}
	return run, occasion, t.memory.Save()
}

func (t *turn) judge(ctx context.Context, condition string, occasion automation.Occasion) (bool, error) {
	judge := t.config.Judge
	installation, err := catalogOf(t.config).Detect(ctx, judge.Agent)
	if err != nil {
		return false, err
	}
	return automation.Judge(ctx, func(ctx context.Context, prompt string) (string, error) {
		return installation.Ask(ctx, occasion.Variables["cwd"], prompt, judge.Model, judge.Effort)
	}, condition, occasion)
}

// runRow runs one row. A row that fails is logged and is no error, so that the next one runs.
func (t *turn) runRow(ctx context.Context, row transition.Row) (automation.Run, error) {
	run, occasion, err := t.admit(ctx, row)
	if run.Status == automation.Skipped || err != nil {
		return run, err
	}
	release, err := t.runLog().Begin(run)
	if err != nil {
		return run, err
	}
	defer release()
	var detail string
	var failure error
	a := row.Automation
	variables := occasion.Variables
	switch a.Type {
	case schema.AutomationRunScript:
		if variables["worktreePath"] == "" {
			detail = inMainCheckout
			t.notifyf("note: %q %s.", a.Name, detail)
		}
		script := automation.Script{Template: a.Script, Variables: variables, Dir: variables["cwd"]}
		limit := cmp.Or(time.Duration(a.TimeoutMinutes)*time.Minute, defaultScriptLimit)
		err = t.aside(ctx, func() { run.Output, failure = script.Run(ctx, a.Name, limit) })
	case schema.AutomationWebhook:
		err = t.aside(ctx, func() { detail, failure = automation.CallWebhook(ctx, a, run.ID, occasion) })
	case schema.AutomationNotify:
		failure = t.raise(ctx, t.id, automation.CauseAutomation, variables.Text(cmp.Or(a.Title, "{{title}}")), variables.Text(cmp.Or(a.Body, "{{toColumn}}")))
	case schema.AutomationSendMessage:
		failure, err = t.sendRow(ctx, row, messageOf(run.ID, a, occasion))
		if failure == nil {
			return run, err // the supervisor logs how it ends
		}
	case schema.AutomationMove:
		if failure = t.moveRow(ctx, row, run.ID, variables); failure == nil {
			return run, errSuperseded
		}
	default:
		failure = errors.New("it only sets the agent's prompt, and cannot be run by itself")
	}
	if failure == nil {
		t.log(run, automation.Succeeded, detail)
		return run, err
	}
	t.log(run, automation.Failed, failure.Error())
	t.alert(ctx, fmt.Sprintf("%q in %s failed: %v; `kangentic runs %s` has more", run.Name, run.Column, failure, t.id))
	return run, err
}

func messageOf(run automation.RunID, row schema.Automation, occasion automation.Occasion) session.Message {
	message := session.Message{ID: session.MessageID(run), Text: occasion.Variables.Text(row.Message), When: session.Now}
	if row.Mode == schema.MessageDeferred {
		message.When = session.WhenIdle
	}
	return message
}

// sendRow returns why the message failed apart from an error that ends the whole turn.
func (t *turn) sendRow(ctx context.Context, row transition.Row, message session.Message) (failure, err error) {
	run := automation.RunID(message.ID)
	switch {
	case strings.TrimSpace(message.Text) == "":
		return errors.New("its message is empty"), nil
	case row.Hold:
		t.hold(automation.HeldMessage{Run: run, Text: message.Text})
		return nil, nil
	}
	// An agent that moves its own card cannot answer until that command has returned.
	if !t.awaitsAnswers || t.caller.Actor == schema.ActorAgent {
		return t.enqueue(ctx, message), nil
	}
	err = t.aside(ctx, func() {
		held := func(reason string) {
			t.notifyf("Holding the message of %q for up to a minute: %s.", row.Automation.Name, reason)
		}
		if failure = t.sessions.Send(ctx, t.id, message.Text, message.When, held); failure != nil && ctx.Err() != nil {
			failure = fmt.Errorf("the agent did not take its message: %w", context.Cause(ctx))
		} else if failure == nil {
			t.logOutcome(run, automation.Succeeded, "delivered")
			_, _ = t.sessions.Wait(ctx, t.id, func(r session.Record) bool { return r.State != schema.SessionRunning }) // it has the message either way
		}
	})
	return failure, err
}

// enqueue also restarts the visit's clock: the turn that counts is the one that answers this message.
func (t *turn) enqueue(ctx context.Context, message session.Message) error {
	t.logOutcome(automation.RunID(message.ID), automation.Pending, "the agent has not taken the message yet")
	before := time.Now()
	err := t.sessions.Enqueue(ctx, t.id, message)
	if err == nil {
		t.memory.Visit.Since = before
		t.toldAgent = true
	}
	return err
}

func (t *turn) hold(message automation.HeldMessage) {
	t.memory.Held = append(t.memory.Held, message)
	t.logOutcome(message.Run, automation.Pending, "the message is held until the task's agent next starts")
}

func (t *turn) moveRow(ctx context.Context, row transition.Row, run automation.RunID, variables schema.Variables) error {
	c := t.moveTo(row.Automation.TargetColumn)
	if text := variables.Text(row.Automation.Message); strings.TrimSpace(text) != "" {
		c.message = automation.HeldMessage{Run: run, Text: text, Follows: true}
	}
	moved, err := t.transit(ctx, c)
	if err == nil && moved.Task.HeadingFor != "" && c.message.Run == "" {
		t.logOutcome(run, automation.Succeeded, "it moves to "+moved.Task.HeadingFor+" when that has room")
	} else if err == nil && c.message.Run == "" {
		t.logOutcome(run, automation.Succeeded, "moved to "+moved.Task.Column)
	}
	return err
}

// moveTo is an automatic move to a column, or with no name to the next one.
func (t *turn) moveTo(name string) change {
	return change{task: t.id, record: func(d *gitboard.Draft) (err error) {
		var to *gitboard.Column
		if name == "" {
			to, err = d.Columns.Next(d.Columns.Of(d.Current(t.id).Column))
		} else {
			to, err = d.Columns.Find(name)
		}
		if err != nil {
			return err
		}
		return d.Move(t.id, to, gitboard.Place{})
	}}
}

// alert tells the person at the terminal, or when there is none, leaves a notification.
func (t *turn) alert(ctx context.Context, text string) {
	t.notify("warning: " + text)
	if t.unattended {
		if err := t.raise(context.WithoutCancel(ctx), t.id, automation.CauseFailure, t.card.Title, text); err != nil {
			t.notify("warning: " + err.Error())
		}
	}
}
