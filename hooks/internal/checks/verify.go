package checks

import (
	"context"
	"fmt"
	"time"

	"kangentic/gitboard"
	"kangentic/hooks/internal/author"
	"kangentic/hooks/internal/checkstate"
	"kangentic/hooks/internal/codetree"
	"kangentic/hooks/internal/view"
	"kangentic/hooks/internal/work"
	"kangentic/schema"
	"kangentic/worktrees"
)

// Verified is a run of a task's checks.
type Verified struct {
	Task view.Task `json:"task"`
	// Checks is that run, with its output. The task's own differ if it has passed alone and failed as merged.
	Checks view.Checks `json:"checks"`
	// Told is for a front end that goes on to call Fix.
	Told *author.Told `json:"told,omitempty"`
}

// Verify runs the checks on a task's code as it is now, and records the results. A check that fails is no error.
func (s *Service) Verify(ctx context.Context, name string, progress Progress) (Verified, error) {
	card, code, err := s.admit(ctx, name)
	if err != nil {
		return Verified{}, err
	}
	checks, err := s.Check(ctx, card, code, progress)
	if err != nil {
		return Verified{}, err
	}
	task, err := s.Cards.Task(ctx, card.ID)
	return Verified{Task: task, Checks: checks}, err
}

// admit finds a task whose code the caller may run.
func (s *Service) admit(ctx context.Context, name string) (gitboard.Card, checkstate.Code, error) {
	found, err := s.Board.Find(ctx, name)
	if err != nil {
		return gitboard.Card{}, checkstate.Code{}, err
	}
	code, err := s.CodeOf(ctx, found.Card)
	if err != nil {
		return found.Card, code, err
	}
	return found.Card, code, s.checkCaller(found.ID, code)
}

// checkCaller refuses to run code that the person may never have meant to run.
func (s *Service) checkCaller(id schema.TaskID, code checkstate.Code) error {
	isOwn := s.Caller.OwnsTask(id) || s.Caller.Task == "" && s.Clone.Owner == id
	if code.Dir != "" && (isOwn || !s.Caller.IsAgent()) {
		return nil
	}
	return s.Caller.NeedsPerson(schema.OpVerify.On(id))
}

// CodeOf says where a task's code is. It may be nowhere in this clone.
func (s *Service) CodeOf(ctx context.Context, card gitboard.Card) (checkstate.Code, error) {
	worktree, hasWorktree, err := s.Worktrees.Lookup(card.ID)
	if err != nil {
		return checkstate.Code{}, err
	}
	var dir string
	if hasWorktree {
		dir = worktree.Path
	}
	var question work.Question
	err = s.Board.View(ctx, func(b *gitboard.Board) error {
		question = s.Work.On(b).Ask(&card)
		return nil
	})
	if err != nil {
		return checkstate.Code{}, err
	}
	answers, err := s.Work.Answer(ctx, question)
	if err != nil {
		return checkstate.Code{}, err
	}
	return checkstate.CodeOf(dir, &answers[0]), nil
}

// Check is Verify for a caller that has made sure that the code may run.
func (s *Service) Check(
	ctx context.Context, card gitboard.Card, code checkstate.Code, progress Progress,
) (view.Checks, error) {
	if err := s.checkPossible(card, code); err != nil {
		return view.Checks{}, err
	}
	unlock, err := s.lock(ctx, card.ID)
	if err != nil {
		return view.Checks{}, err
	}
	defer unlock()

	lags, err := code.Lags()
	if err != nil {
		return view.Checks{}, err
	}
	tree, run, err := s.runOn(ctx, card, code, progress)
	if err == nil && len(run.Changed) > 0 {
		// A first build may write a lock file or the like, which a second leaves alone.
		s.Notices.Infof("%s changed while the checks ran, so they run once more.", run.Changed[0])
		tree, run, err = s.runOn(ctx, card, code, progress)
	}
	if err != nil {
		return view.Checks{}, err
	}
	if err := s.States.Save(card.ID, tree, run); err != nil {
		return view.Checks{}, fmt.Errorf("record the results of the checks: %w", err)
	}
	described := run.Describe()
	if lags {
		described.State = view.ChecksStale
		described.Detail = checkstate.Lagging
	}
	return described, nil
}

func (s *Service) checkPossible(card gitboard.Card, code checkstate.Code) error {
	checks, err := s.Layout.Checks()
	switch {
	case err != nil:
		return err
	case len(checks) == 0:
		return schema.Conflict.Errorf("", "the board has no checks, so nothing was verified; %s adds one",
			schema.OpChecksAdd.Of("NAME", "COMMAND"))
	case card.Branch == "" && !code.Exists():
		return schema.Conflict.Errorf("", "task %s has no work to check yet; %s starts it", card.ID, schema.OpSpawn.On(card.ID))
	case !code.Exists():
		return schema.Conflict.Errorf("", "task %s cannot be checked, since this clone lacks its branch %s or that branch's "+
			"latest commit; `git fetch` brings it once it is pushed", card.ID, card.Branch)
	case code.Dir == "":
		return s.checkNothingRescued(card.ID)
	}
	return nil
}

// checkNothingRescued refuses a task whose commits are only a part of its work.
func (s *Service) checkNothingRescued(id schema.TaskID) error {
	rescue, err := worktrees.CurrentRescue(s.Repo, id)
	if err != nil || rescue == "" {
		return err
	}
	return schema.Conflict.Errorf("", "task %s cannot be checked, since its worktree is gone and its uncommitted files are "+
		"saved in %s; %s brings them back, in a column where its agent works", id, rescue, schema.OpMove.On(id, "COLUMN"))
}

// runOn runs the checks once, and returns the tree that they began on.
func (s *Service) runOn(
	ctx context.Context, card gitboard.Card, code checkstate.Code, progress Progress,
) (codetree.Tree, checkstate.Run, error) {
	before, err := code.List(ctx, s.Repo)
	if err != nil {
		return nil, checkstate.Run{}, err
	}
	var run checkstate.Run
	if code.Dir == "" {
		run.Results, err = s.runOnCommit(ctx, card, code.Tip, progress)
	} else {
		run.Results, err = s.run(ctx, card, code.Dir, progress)
	}
	if err != nil {
		return nil, run, err
	}
	run.At = s.now()
	after, err := code.List(ctx, s.Repo)
	const named = 3
	changed := before.Tree.Differences(after.Tree)
	run.Changed = changed[:min(len(changed), named)]
	return before.Tree, run, err
}

func (s *Service) now() time.Time { return s.Now().UTC() }

// Last returns how a task's checks stand, with the output of their last run. It runs nothing.
func (s *Service) Last(ctx context.Context, name string) (Verified, error) {
	found, err := s.Board.Find(ctx, name)
	if err != nil {
		return Verified{}, err
	}
	task, err := s.Cards.Task(ctx, found.ID)
	if err != nil {
		return Verified{}, err
	}
	checks := task.Work.Checks
	if checks == nil {
		checks = s.States.Reader().Describe(ctx, task.ID, checkstate.Code{})
	}
	last := Verified{Task: task, Checks: *checks}
	last.Checks.Results, err = checkstate.WithOutput(checks.Results)
	return last, err
}

// Standing says how a task's checks stand, for an automation's guard.
func (s *Service) Standing(ctx context.Context, card gitboard.Card) (*view.Checks, error) {
	code, err := s.CodeOf(ctx, card)
	if err != nil {
		return nil, err
	}
	return s.States.Reader().Describe(ctx, card.ID, code), nil
}
