package land

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"kangentic/gitboard/repo"
	"kangentic/hooks/internal/view"
	"kangentic/schema"
	"kangentic/worktrees"
)

// explain turns the error of an attempt into its outcome, and marks the card if the fault lies in the task's work.
func (a *attempt) explain(ctx context.Context, err error) {
	if conflict, is := errors.AsType[*worktrees.LandConflictError](err); is {
		a.explainConflict(ctx, conflict)
		return
	}
	if altered, is := errors.AsType[*worktrees.AlteredError](err); is {
		a.explainAltered(ctx, altered)
		return
	}
	if refusal, is := errors.AsType[*worktrees.FilesRefusedError](err); is {
		a.explainHook(ctx, refusal.HookError)
		return
	}
	_, isProtected := errors.AsType[*worktrees.ProtectedError](err)
	_, isUncommitted := errors.AsType[uncommittedError](err)
	switch {
	case errors.Is(err, errChecksFailed):
		a.explainChecks(ctx)
	case isProtected:
		a.result.stop(Protected, schema.Errorf("%w; %s is untouched, and %s opens a pull request instead",
			err, a.base(), a.again().With("pr", "")))
	case errors.Is(err, worktrees.ErrNothingToLand):
		a.explainEmpty(err)
	case isUncommitted:
		a.result.stop(Uncommitted, err)
	default:
		a.result.stop(Refused, err)
	}
}

// explainEmpty does not call a branch empty whose agent has yet to start.
func (a *attempt) explainEmpty(cause error) {
	queued, err := a.Author.IsQueued(a.result.Task)
	a.Notices.Warn(err)
	if !queued || a.reverts {
		a.result.stop(Empty, cause)
		return
	}
	a.result.stop(Refused, schema.Conflict.Errorf("", "its agent is still queued, so there is nothing to land yet; "+
		"%s says what it waits for", schema.OpShow.On(a.result.typed())))
}

// again is the action that repeats the attempt.
func (a *attempt) again() schema.Action {
	if a.reverts {
		return schema.OpRevert.On(a.result.typed())
	}
	return schema.OpLand.On(a.result.typed())
}

// stopAt ends the attempt at something that a change to the code would mend.
func (a *attempt) stopAt(outcome LandingOutcome, cause error, p problem) {
	p.summary = schema.OneLine(cause.Error())
	switch {
	case a.reverts:
		cause = schema.Conflict.Errorf("", "%w, so %s is untouched; later work may build on this task, "+
			"so revert that first, or take this back in a new task", cause, a.base())
	case a.fixes > 0:
		cause = schema.Conflict.Errorf("", "%w, so %s is untouched; its agent has tried to mend that %s",
			cause, a.base(), times(a.fixes))
	default:
		cause = schema.Conflict.Errorf("", "%w, so %s is untouched; %s hands that to its agent",
			cause, a.base(), a.again().With("fix", ""))
	}
	a.result.stop(outcome, cause)
	a.problem = &p
}

func times(count int) string {
	if count == 1 {
		return "once"
	}
	return fmt.Sprintf("%d times", count)
}

func (a *attempt) explainConflict(ctx context.Context, conflict *worktrees.LandConflictError) {
	a.result.Files = conflict.Files
	var cause error = conflict
	if conflict.OnlyByCommit {
		cause = fmt.Errorf("%w (the work as a whole does not, and --squash would land it)", conflict)
	}
	a.stopAt(Conflict, cause, problem{rebase: conflict.OnlyByCommit})
	if a.reverts {
		return
	}
	// A card shows a conflict with its base by itself, unless that is with one commit, or with commits not yet pulled.
	answers, err := a.Work.Answer(ctx, a.question)
	if err != nil || answers[0].State != schema.WorkConflicted {
		a.Notices.Warn(a.Landings.RecordStop(ctx, a.result.Task, "Not landed: "+conflict.Error()+"."))
	}
}

func (a *attempt) explainChecks(ctx context.Context) {
	a.markChecks(ctx)
	cause := fmt.Errorf("as merged with %s, %s", a.base(), a.result.Checks.Summary())
	if a.reverts {
		cause = fmt.Errorf("without its work, %s", a.result.Checks.Summary())
	}
	a.stopAt(ChecksFailed, cause, problem{report: a.result.Checks.Report()})
	// These failures end in advice of their own, so what became of the base comes first.
	timedOut := slices.ContainsFunc(a.result.Checks, func(r view.CheckResult) bool { return r.Status == view.CheckTimedOut })
	switch {
	case timedOut && !a.reverts && a.fixes == 0:
		a.result.stop(ChecksFailed, schema.Conflict.Errorf("", "%s is untouched, since %s; "+
			"if the work is at fault, %s hands that to its agent", a.base(), a.result.Checks.Summary(), a.again().With("fix", "")))
	case timedOut, a.result.Checks.CouldNotRun():
		a.result.stop(ChecksFailed, schema.Conflict.Errorf("", "%s is untouched, since %s", a.base(), a.result.Checks.Summary()))
	}
}

// explainAltered fails the last check, since it is not known which of them it was.
func (a *attempt) explainAltered(ctx context.Context, altered *worktrees.AlteredError) {
	a.result.Files = altered.Files
	if count := len(a.result.Checks); count > 0 {
		last := &a.result.Checks[count-1]
		last.Status = view.CheckFailed
		last.Detail = schema.OneLine(altered.Error())
	}
	a.markChecks(ctx)
	report := "The checks changed these tracked files: " + listOf(altered.Files) +
		". Run them, and commit what they change, so that they leave every tracked file as it is."
	for _, check := range a.result.Checks {
		report += "\n$ " + check.Command
	}
	a.stopAt(ChecksFailed, altered, problem{report: report})
}

// markChecks leaves the card of a revert alone: what failed there is the base without the task's work.
func (a *attempt) markChecks(ctx context.Context) {
	if !a.reverts {
		a.Notices.Warn(a.Checks.NoteMerged(ctx, a.result.Task, a.result.Tip, a.base(), a.result.Checks))
	}
}

func (a *attempt) explainHook(ctx context.Context, refusal *repo.HookError) {
	const lines = 80
	output := view.CheckResult{Output: refusal.Exit.Output}.Tail(lines)
	a.stopAt(HookRefused, refusal, problem{report: fmt.Sprintf("Git's %s hook refused the commit:\n%s", refusal.Hook, output)})
	if !a.reverts {
		// The hook's words stay in this clone, as a check's do.
		text := fmt.Sprintf("Not landed: git's %s hook refused the work as merged with %s.", refusal.Hook, a.base())
		a.Notices.Warn(a.Landings.RecordStop(ctx, a.result.Task, text))
	}
}
