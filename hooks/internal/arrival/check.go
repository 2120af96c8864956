package arrival

import (
	"context"
	"errors"
	"fmt"

	"kangentic/gitboard"
	"kangentic/hooks/internal/automation"
	"kangentic/hooks/internal/local"
	"kangentic/hooks/internal/tasklock"
	"kangentic/hooks/internal/turnend"
	"kangentic/hooks/internal/view"
	"kangentic/schema"
)

// CheckClaimed runs the checks of a card that a worker has claimed, and records the verdict for the team.
func (s *Service) CheckClaimed(ctx context.Context, id schema.TaskID) error {
	v, err := s.visitOf(ctx, id)
	if v == nil || err != nil {
		return err
	}
	v.byWorker = true
	_, err = s.check(ctx, v)
	if errors.Is(err, tasklock.ErrMovedOn) {
		return nil
	}
	return err
}

// check runs the checks, and sends the card where their result leads. It reports whether none failed.
func (s *Service) check(ctx context.Context, v *visit) (passed bool, err error) {
	checks, err := s.runChecks(ctx, v)
	if err != nil {
		return false, err
	}
	passed = !checks.Is(view.ChecksFailed)
	if passed && v.column.Land && !v.byWorker {
		return true, nil // landing takes it further
	}
	ctx = context.WithoutCancel(ctx) // it ends when the card leaves, and this move must outlast that
	return passed, s.TaskLocks.With(v.card.ID, func(task *tasklock.Held) error { return s.follow(ctx, task, v, checks) })
}

// runChecks lets a card pass if there are no checks or no code, though it will not show as passed.
func (s *Service) runChecks(ctx context.Context, v *visit) (view.Checks, error) {
	configured, err := s.Layout.Checks()
	if err != nil {
		return view.Checks{}, err
	}
	code, err := s.Checks.CodeOf(ctx, v.card)
	if err != nil {
		return view.Checks{}, err
	}
	if len(configured) == 0 || v.card.Branch == "" && !code.Exists() {
		return view.Checks{State: view.ChecksNone}, nil
	}
	if code.Dir == "" && v.arrival.Actor != schema.ActorPerson && !v.byWorker {
		return view.Checks{}, schema.Errorf("its code may be a teammate's, and no person moved the card; %s checks it",
			schema.OpRetry.On(v.card.ID))
	}
	checks, err := s.Checks.Check(ctx, v.card, code, nil)
	if err == nil && checks.Is(view.ChecksStale) {
		return checks, errors.New(checks.Detail)
	}
	return checks, err
}

// follow sends the card to onSuccess or onFailure, or on along its workflow's route. With neither, it stays.
func (s *Service) follow(ctx context.Context, task *tasklock.Held, v *visit, checks view.Checks) error {
	if _, err := task.Locate(ctx); err != nil {
		return err
	}
	if task.Arrival != v.arrival.ID {
		return tasklock.ErrMovedOn
	}
	verdict := schema.Success
	if checks.Is(view.ChecksFailed) {
		verdict = schema.Failure
	}
	column, err := s.withRoute(ctx, v.column, task.Card)
	if err != nil {
		return err
	}
	next, _ := column.Edge(verdict)
	if next != "" || v.byWorker {
		return s.decide(ctx, task, v, column, verdict, checks.Results)
	}
	if verdict == schema.Failure {
		body := fmt.Sprintf("failed its checks in %s: %s", column.Name, checks.Detail)
		return s.Inbox.Raise(ctx, task.ID, automation.CauseHeld, task.Card.Title, body)
	}
	return nil
}

// withRoute gives a column the onSuccess that a card's workflow implies. A column that lands has none.
func (s *Service) withRoute(ctx context.Context, column schema.Column, card gitboard.Card) (schema.Column, error) {
	if column.Land {
		column.OnSuccess = ""
		return column, nil
	}
	if column.OnSuccess != "" || card.Workflow == "" {
		return column, nil
	}
	err := s.Board.View(ctx, func(b *gitboard.Board) error {
		workflow, enrolled := b.WorkflowOf(card)
		if !enrolled || workflow.Run.State == "" {
			return nil
		}
		next, err := b.Columns.Next(b.Columns.Of(card.Column))
		if err == nil {
			column.OnSuccess = next.Name
		}
		return err
	})
	return column, err
}

// decide records the result as a run's verdict, so that the limits of a pipeline bound a loop, on any machine.
// The board gets no output: that is kept for the agent in this clone.
func (s *Service) decide(
	ctx context.Context, task *tasklock.Held, v *visit, column schema.Column, verdict schema.Verdict,
	results view.CheckResults,
) error {
	if err := s.Pending.Add(local.PendingMove, task.ID); err != nil {
		return err
	}
	var run schema.EventID
	events, err := s.Board.Update(ctx, func(d *gitboard.Draft) (err error) {
		if d.Current(task.ID).Arrival() != v.arrival.ID {
			return tasklock.ErrMovedOn
		}
		if run, err = d.StartRun(task.ID, false, v.byWorker); err != nil {
			return err
		}
		if verdict == schema.Success && column.OnSuccess == "" {
			return d.FinishRun(task.ID, verdict, "", nil)
		}
		return turnend.DraftVerdict(d, task.ID, column, verdict, results.Shareable())
	})
	if err != nil {
		return err
	}
	task.Memory.FailedChecks = automation.FailedChecks{}
	if verdict == schema.Failure {
		task.Memory.FailedChecks = automation.FailedChecks{Run: run, Report: results.Report()}
	}
	saveErr := task.Memory.Save()
	mentionErr := s.Block.Mention(ctx, events)
	return errors.Join(saveErr, mentionErr, s.Advance.Proceed(ctx, task))
}
