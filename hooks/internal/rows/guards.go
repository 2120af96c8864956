package rows

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"kangentic/gitboard/layout"
	"kangentic/hooks/internal/automation"
	"kangentic/hooks/internal/config"
	"kangentic/hooks/internal/consent"
	"kangentic/hooks/internal/tasklock"
	"kangentic/hooks/internal/transition"
	"kangentic/hooks/internal/view"
	"kangentic/schema"
)

// skip says why a row does not run. The zero skip lets it run.
type skip struct {
	reason error
	// alert is true if the person must hear of it, since the row would have run but for something that they can mend.
	alert bool
}

func (s skip) applies() bool { return s.reason != nil }

// Admitted is a row's run, once its guards have been checked.
type Admitted struct {
	Run      automation.Run
	Occasion automation.Occasion
}

// Skipped reports whether the guards kept the row from running.
func (a Admitted) Skipped() bool { return a.Run.Status == automation.Skipped }

// VariablesOf returns the variables of a task as it stands under its lock.
func (s *Service) VariablesOf(ctx context.Context, task *tasklock.Held) (schema.Variables, error) {
	variables, err := s.Variables.Of(ctx, task.Card)
	if err != nil {
		return nil, err
	}
	if planned := task.Scene.PlannedWorktree; planned != "" {
		variables["worktreePath"] = planned
		variables["cwd"] = planned
	}
	return variables, nil
}

// occasion gathers what a row's guards and templates may refer to.
func (s *Service) occasion(ctx context.Context, task *tasklock.Held, row transition.Row) (automation.Occasion, error) {
	variables, err := s.VariablesOf(ctx, task)
	if err != nil {
		return automation.Occasion{}, err
	}
	var reply string
	switch row.Group {
	case schema.GroupTurnEnd:
		reply = task.Scene.Reply
	case schema.GroupExit:
		record, _, _ := s.Sessions.Latest(task.ID) // with no session there is no reply
		reply = record.LastMessage
	}
	variables["column"] = row.Column.Name
	variables["fromColumn"] = task.Scene.FromColumn
	variables["toColumn"] = task.Scene.ToColumn
	variables["trigger"] = string(automation.TriggerOf(row.Group))
	variables["agentReply"] = reply

	checks, err := s.checksFor(ctx, task, row.Automation)
	if err != nil {
		return automation.Occasion{}, err
	}
	key := automation.KeyOf(row.Column, row.Automation)
	return automation.Occasion{
		Checks:       checks,
		Card:         task.Card,
		Variables:    variables,
		Reply:        reply,
		UserMessages: task.Scene.UserMessages,
		Runs:         task.Memory.Runs[key],
		RanThisVisit: row.Group == schema.GroupTurnEnd && slices.Contains(task.Memory.Visit.Ran, key),
	}, nil
}

// checksFor says how the task's checks stand, if the row depends on that. It runs none.
func (s *Service) checksFor(ctx context.Context, task *tasklock.Held, row schema.Automation) (schema.ChecksGuard, error) {
	if row.Condition.Checks == "" {
		return "", nil
	}
	checks, err := s.Checks.Standing(ctx, task.Card)
	switch {
	case checks.Is(view.ChecksPassed):
		return schema.IfPassed, nil
	case checks.Is(view.ChecksFailed):
		return schema.IfFailed, nil
	}
	return schema.IfUnchecked, err
}

// Admit checks a row's guards. It logs a row that is skipped, and counts one that is not.
func (s *Service) Admit(ctx context.Context, task *tasklock.Held, row transition.Row) (Admitted, error) {
	admitted, err := s.begin(ctx, task, row)
	if err != nil {
		return admitted, err
	}
	skipped := s.checkGuards(row, admitted.Occasion)
	if !skipped.applies() {
		skipped = checkInterrupt(ctx)
	}
	if !skipped.applies() && row.Automation.Condition.Agent != "" {
		skipped, err = s.checkJudge(ctx, task, row.Automation.Condition.Agent, admitted.Occasion)
		if err != nil {
			return admitted, err
		}
	}
	if !skipped.applies() {
		// Last, since the person may have edited a file while the judge was thinking.
		skipped = s.checkPlace(ctx, row.Automation, admitted.Occasion)
	}
	if skipped.applies() {
		return s.logSkip(ctx, task, admitted, skipped), nil
	}
	key := automation.KeyOf(row.Column, row.Automation)
	task.Memory.Runs[key]++
	if row.Group == schema.GroupTurnEnd {
		task.Memory.Visit.Ran = append(task.Memory.Visit.Ran, key)
	}
	return admitted, task.Memory.Save()
}

// admitByHand passes over a row's guards, but not over its approval or where it would run.
// The run does not count towards maxRuns.
func (s *Service) admitByHand(ctx context.Context, task *tasklock.Held, row transition.Row) (Admitted, error) {
	admitted, err := s.begin(ctx, task, row)
	if err != nil {
		return admitted, err
	}
	skipped := s.checkApproval(row)
	if !skipped.applies() {
		skipped = checkInterrupt(ctx)
	}
	if !skipped.applies() {
		skipped = s.checkPlace(ctx, row.Automation, admitted.Occasion)
	}
	if skipped.applies() {
		return s.logSkip(ctx, task, admitted, skipped), nil
	}
	return admitted, task.Memory.Save()
}

func (s *Service) begin(ctx context.Context, task *tasklock.Held, row transition.Row) (Admitted, error) {
	// A row that an interrupt skips is logged too.
	occasion, err := s.occasion(context.WithoutCancel(ctx), task, row)
	if err != nil {
		return Admitted{}, err
	}
	run := automation.Run{
		ID:      automation.NewRunID(),
		At:      s.Now().UTC(),
		Task:    task.ID,
		Column:  row.Column.Name,
		Trigger: automation.TriggerOf(row.Group),
		Name:    row.Automation.Name,
		Type:    row.Automation.Type,
	}
	return Admitted{Run: run, Occasion: occasion}, nil
}

func (s *Service) logSkip(ctx context.Context, task *tasklock.Held, admitted Admitted, skipped skip) Admitted {
	admitted.Run.Status = automation.Skipped
	if skipped.alert {
		failure := fmt.Errorf("%q in %s was skipped: %w", admitted.Run.Name, admitted.Run.Column, skipped.reason)
		s.Alert(ctx, task, failure)
	}
	s.Log(admitted.Run, automation.Skipped, skipped.reason.Error())
	return admitted
}

// checkGuards checks all that can be checked without asking the judge.
func (s *Service) checkGuards(row transition.Row, occasion automation.Occasion) skip {
	if reason := cmp.Or(automation.Obstacle(row.Automation, occasion), row.Skip); reason != "" {
		return skip{reason: errors.New(reason)}
	}
	if skipped := s.checkApproval(row); skipped.applies() {
		return skipped
	}
	if row.Automation.Condition.Agent != "" && s.Config.Judge.Agent == "" {
		setJudge := schema.OpConfigSet.Of("automation.agent", "NAME")
		reason := schema.Errorf("its condition needs an agent to judge it; name one with %s", setJudge)
		return skip{reason: reason, alert: true}
	}
	return skip{}
}

func (s *Service) checkApproval(row transition.Row) skip {
	risk, risky := layout.RowRisk(row.Column, row.Automation)
	if !risky {
		return skip{}
	}
	if !s.Layout.Allows(risk) {
		return skip{reason: consent.NotApproved(), alert: true}
	}
	// A row that is switched off was never offered for approval, so to run by hand it must have been on once.
	if !row.Automation.Enabled && !s.Layout.Approved(risk) {
		return skip{reason: errors.New("it has never been switched on here, and so never approved; switch it on first")}
	}
	return skip{}
}

func checkInterrupt(ctx context.Context) skip {
	if ctx.Err() != nil {
		return skip{reason: context.Cause(ctx), alert: true}
	}
	return skip{}
}

func (s *Service) checkJudge(
	ctx context.Context, task *tasklock.Held, condition string, occasion automation.Occasion,
) (skip, error) {
	judgement, err := s.judge(ctx, task, condition, occasion)
	judge := s.Config.Judge.Agent
	switch {
	case err != nil:
		return skip{}, err
	case judgement.Failure != nil:
		reason := fmt.Errorf("%s could not judge its condition: %w", judge, judgement.Failure)
		return skip{reason: reason, alert: true}, nil //nolint:nilerr // it only skips the row
	case !judgement.Holds:
		return skip{reason: fmt.Errorf("%s judged that its condition does not hold", judge)}, nil
	}
	return skip{}, nil
}

// Judgement is the judge's answer to a condition in words.
type Judgement struct {
	Holds bool
	// Failure is why the judge gave no answer.
	Failure error
}

// JudgeTurn asks the judge whether a condition holds for the turn that has just ended.
func (s *Service) JudgeTurn(
	ctx context.Context, task *tasklock.Held, column schema.Column, condition string,
) (Judgement, error) {
	occasion, err := s.occasion(ctx, task, transition.Row{Column: column, Group: schema.GroupTurnEnd})
	if err != nil {
		return Judgement{}, err
	}
	return s.judge(ctx, task, condition, occasion)
}

func (s *Service) judge(
	ctx context.Context, task *tasklock.Held, condition string, occasion automation.Occasion,
) (Judgement, error) {
	var judgement Judgement
	err := task.WhileUnlocked(ctx, func() {
		judgement.Holds, judgement.Failure = s.askJudge(ctx, condition, occasion)
	})
	return judgement, err
}

func (s *Service) askJudge(ctx context.Context, condition string, occasion automation.Occasion) (bool, error) {
	judge := s.Config.Judge
	installation, err := config.Catalog(s.Config).Detect(ctx, judge.Agent)
	if err != nil {
		return false, err
	}
	ask := func(ctx context.Context, prompt string) (string, error) {
		return installation.Ask(ctx, occasion.Variables["cwd"], prompt, judge.Model, judge.Effort)
	}
	return automation.Judge(ctx, ask, condition, occasion)
}

// Forecast is what a dry run says of a row.
type Forecast struct {
	// Skip is why the row would be skipped, if it would.
	Skip string
	// Remark is for the end of the step's description.
	Remark string
	// Message is what the row would tell the agent.
	Message string
}

// Foresee says what a row would do, without running it or asking the judge.
func (s *Service) Foresee(ctx context.Context, task *tasklock.Held, row transition.Row) (Forecast, error) {
	occasion, err := s.occasion(ctx, task, row)
	if err != nil {
		return Forecast{}, err
	}
	a := row.Automation
	skipped := s.checkGuards(row, occasion)
	if !skipped.applies() {
		skipped = s.checkPlace(ctx, a, occasion)
	}
	if skipped.applies() {
		reason := skipped.reason.Error()
		return Forecast{Skip: reason, Remark: fmt.Sprintf("%q is skipped: %s", a.Name, reason)}, nil
	}
	if needsMainCheckout(a, occasion) {
		return Forecast{Remark: "it " + inMainCheckout}, nil
	}
	forecast := Forecast{Message: occasion.Variables.Text(a.Message)}
	if a.Condition.Agent != "" {
		forecast.Remark = fmt.Sprintf("%q runs only if %s judges that %q",
			a.Name, s.Config.Judge.Agent, a.Condition.Agent)
	}
	return forecast, nil
}
