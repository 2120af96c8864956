// Package checks runs the team's checks on a task's code, and records the results.
package checks

import (
	"context"
	"time"

	"kangentic/gitboard"
	"kangentic/gitboard/layout"
	"kangentic/gitboard/repo"
	"kangentic/hooks/internal/checkrun"
	"kangentic/hooks/internal/checkstate"
	"kangentic/hooks/internal/local"
	"kangentic/hooks/internal/notify"
	"kangentic/hooks/internal/policy"
	"kangentic/hooks/internal/view"
	"kangentic/schema"
)

// Service runs checks.
type Service struct {
	Author    Author
	Board     Board
	Branches  Branches
	Scratch   Scratch
	Cards     Cards
	Variables Variables
	Work      Work
	Worktrees Worktrees

	Caller  policy.Caller
	Clone   local.Clone
	Detach  local.Detach
	Layout  *layout.State
	Notices notify.Sink
	Now     func() time.Time
	Repo    *repo.Repo
	States  *checkstate.Service
}

// Progress hears of each check as it begins, and as it ends. It may be nil.
type Progress func(view.CheckProgress)

// RunIn runs the checks in a folder that is not the task's own, such as one that holds its work as merged. The card
// shows them as running, but nothing is recorded: that is for NoteMerged.
//
// A check that fails is no error. With no checks there are no results, and those have Passed. It is an error if the
// checks are unapproved or unreadable, or if ctx ends.
func (s *Service) RunIn(
	ctx context.Context, card gitboard.Card, dir string, progress Progress,
) (view.CheckResults, error) {
	unlock, err := s.lock(ctx, card.ID)
	if err != nil {
		return nil, err
	}
	defer unlock()
	return s.run(ctx, card, dir, progress)
}

// NoteMerged records on a card how its commit tip did as merged with base, and fills in the results' OutputFile.
// A failure stays on the card until the task's code changes or it passes as merged, even if it passes alone.
func (s *Service) NoteMerged(
	ctx context.Context, id schema.TaskID, tip repo.Hash, base schema.Branch, results view.CheckResults,
) error {
	if len(results) == 0 {
		return nil
	}
	unlock, err := s.lock(ctx, id)
	if err != nil {
		return err
	}
	defer unlock()
	code := checkstate.Code{Tip: tip}
	// Uncommitted files were not merged. They cannot share in a pass, but neither may they hide a failure.
	if !results.Passed() {
		code.Dir = s.worktreeAt(id, tip)
	}
	listed, err := code.List(ctx, s.Repo)
	if err != nil {
		return err
	}
	return s.States.Save(id, listed.Tree, checkstate.Run{At: s.now(), Results: results, MergedWith: base})
}

// worktreeAt returns the task's worktree if that has the commit checked out.
func (s *Service) worktreeAt(id schema.TaskID, tip repo.Hash) string {
	worktree, found, _ := s.Worktrees.Lookup(id) // without it, the commit is all there is to go by
	if !found || worktree.Branch == "" {
		return ""
	}
	if now, _ := s.Repo.Resolve(repo.BranchRef(worktree.Branch)); now != tip {
		return ""
	}
	return worktree.Path
}

func (s *Service) lock(ctx context.Context, id schema.TaskID) (unlock func(), err error) {
	return s.States.Lock(ctx, id, func() { s.Notices.Infof("Waiting for the run of this task's checks that is under way.") })
}

// run needs the task's lock for checks.
func (s *Service) run(ctx context.Context, card gitboard.Card, dir string, progress Progress) (view.CheckResults, error) {
	checks, err := s.Layout.Checks()
	if err != nil || len(checks) == 0 {
		return nil, err
	}
	variables, err := s.Variables.Of(ctx, card)
	if err != nil {
		return nil, err
	}
	variables["worktreePath"] = dir
	variables["cwd"] = dir
	place := checkrun.Place{Dir: dir, Variables: variables}
	results := place.Run(ctx, checks, func(step view.CheckProgress) {
		s.States.ShowProgress(card.ID, step)
		if progress != nil {
			progress(step)
		}
	})
	return results, context.Cause(ctx)
}
