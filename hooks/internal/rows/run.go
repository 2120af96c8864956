package rows

import (
	"context"
	"errors"
	"strings"
	"time"

	"kangentic/hooks/internal/automation"
	"kangentic/hooks/internal/tasklock"
	"kangentic/hooks/internal/transition"
	"kangentic/schema"
)

// job is a row that has passed its guards.
type job struct {
	Admitted
	task *tasklock.Held
	row  schema.Automation
	// holdMessage keeps a message for the task's next session.
	holdMessage bool
	// awaitAnswer makes a message row last until the agent has answered it.
	awaitAnswer bool
}

// outcome is how a row ended.
type outcome struct {
	failure error
	detail  string
	output  string
	// loggedElsewhere is true of a message or a move, whose success is logged by whoever completes it.
	loggedElsewhere bool
}

// Run runs one row, if its guards let it. A row that fails is logged and is no error, so that the next one runs.
// If the card has moved meanwhile, by this row or otherwise, the error is tasklock.ErrMovedOn.
func (s *Service) Run(ctx context.Context, task *tasklock.Held, row transition.Row) error {
	admitted, err := s.Admit(ctx, task, row)
	if err != nil || admitted.Skipped() {
		return err
	}
	return s.run(ctx, job{
		Admitted:    admitted,
		task:        task,
		row:         row.Automation,
		holdMessage: row.Hold,
		// The session may be stopped right after an exit row, so its message must be answered first.
		awaitAnswer: row.Group == schema.GroupExit,
	})
}

func (s *Service) run(ctx context.Context, j job) error {
	finished, err := automation.OpenRunLog(s.Clone.Home).Begin(j.Run)
	if err != nil {
		return err
	}
	defer finished()

	// err is about the task and not the row, so the row's outcome is logged either way.
	result, err := s.act(ctx, j)
	j.Run.Output = result.output
	if result.failure != nil {
		s.Log(j.Run, automation.Failed, result.failure.Error())
		s.Alert(ctx, j.task, schema.Errorf("%q in %s failed: %w; %s has more",
			j.Run.Name, j.Run.Column, result.failure, schema.OpRuns.On(j.task.ID)))
	} else if !result.loggedElsewhere {
		s.Log(j.Run, automation.Succeeded, result.detail)
	}
	return err
}

func (s *Service) act(ctx context.Context, j job) (outcome, error) {
	switch j.row.Type {
	case schema.AutomationRunScript:
		return s.runScript(ctx, j)
	case schema.AutomationWebhook:
		return callWebhook(ctx, j)
	case schema.AutomationNotify:
		return s.notify(ctx, j), nil
	case schema.AutomationSendMessage:
		return s.sendMessage(ctx, j)
	case schema.AutomationMove:
		return s.move(ctx, j)
	}
	return outcome{failure: errors.New("it only sets the agent's prompt, and cannot be run by itself")}, nil
}

func (s *Service) runScript(ctx context.Context, j job) (outcome, error) {
	var result outcome
	variables := j.Occasion.Variables
	if needsMainCheckout(j.row, j.Occasion) {
		result.detail = inMainCheckout
		s.Notices.Notef("%q %s.", j.row.Name, inMainCheckout)
	}
	script := automation.Script{Template: j.row.Script, Variables: variables, Dir: variables["cwd"]}
	limit := time.Duration(j.row.TimeoutMinutes) * time.Minute
	err := j.task.WhileUnlocked(ctx, func() {
		result.output, result.failure = script.Run(ctx, j.row.Name, limit)
	})
	return result, err
}

func callWebhook(ctx context.Context, j job) (outcome, error) {
	var result outcome
	err := j.task.WhileUnlocked(ctx, func() {
		result.detail, result.failure = automation.CallWebhook(ctx, j.row, j.Run.ID, j.Occasion)
	})
	return result, err
}

func (s *Service) notify(ctx context.Context, j job) outcome {
	title := j.Occasion.Variables.Text(j.row.Title)
	body := j.Occasion.Variables.Text(j.row.Body)
	return outcome{failure: s.Inbox.Raise(ctx, j.task.ID, automation.CauseAutomation, title, body)}
}

func (s *Service) move(ctx context.Context, j job) (outcome, error) {
	var message automation.HeldMessage
	if text := j.Occasion.Variables.Text(j.row.Message); strings.TrimSpace(text) != "" {
		message = automation.HeldMessage{Run: j.Run.ID, Text: text, Follows: true}
	}
	moved, failure := s.Mover.MoveByRow(ctx, j.task, j.row.TargetColumn, message)
	if failure != nil {
		return outcome{failure: failure}, nil //nolint:nilerr // a row that fails is logged, and the next one runs
	}
	switch {
	case message.Run != "":
		// The run ends when its message is delivered.
	case moved.HeadingFor != "":
		s.LogOutcome(j.Run.ID, automation.Succeeded, "it moves to "+moved.HeadingFor+" when that has room")
	default:
		s.LogOutcome(j.Run.ID, automation.Succeeded, "moved to "+moved.Column)
	}
	return outcome{loggedElsewhere: true}, tasklock.ErrMovedOn
}
