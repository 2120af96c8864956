package worktrees

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"kangentic/gitboard/repo"
	"kangentic/schema"
	"kangentic/worktrees/internal/branches"
	"kangentic/worktrees/internal/copyfiles"
	"kangentic/worktrees/internal/folder"
	"kangentic/worktrees/internal/gitadmin"
	"kangentic/worktrees/internal/landing"
	"kangentic/worktrees/internal/paths"
	"kangentic/worktrees/internal/plan"
	"kangentic/worktrees/internal/record"
	"kangentic/worktrees/internal/scratch"
	"kangentic/worktrees/internal/setup"
	"kangentic/worktrees/internal/submodules"
	"kangentic/worktrees/internal/workdir"
)

type (
	// LandOptions says how to land.
	LandOptions = landing.Options
	// LandStep is a part of a landing that may take long.
	LandStep = landing.Step
	// LandResult is a landing, or a revert.
	LandResult = landing.Result
	// LandFate is what became of a landing whose process ended after its announcement.
	LandFate = landing.Fate

	// LandConflictError is a change that git cannot merge into the base.
	LandConflictError = landing.ConflictError
	// ProtectedError is a push that the remote refused although nobody else had moved the base.
	ProtectedError = landing.ProtectedError
	// AlteredError is a run of the checks that changed tracked files.
	AlteredError = landing.AlteredError
	// FilesRefusedError is a refusal of the landing's files by one of git's hooks.
	FilesRefusedError = landing.FilesRefusedError
)

// ErrNothingToLand is in the error of a branch that changes nothing.
var ErrNothingToLand = landing.ErrNothing

// ErrLandingUnsure is in the error of a push that may have got through all the same.
var ErrLandingUnsure = landing.ErrUnsure

// These are the steps whose names do not say what they do.
const (
	LandPreparing = landing.Preparing
	LandHooks     = landing.Hooks
)

// These are the fates of a landing, apart from one that cannot be looked into just now.
const (
	LandUndecided = landing.Undecided
	LandHappened  = landing.Happened
	LandLost      = landing.Lost
)

// Landing puts tasks' work on their bases, through a scratch worktree. The caller holds the base's landing lock, and
// gives each Request the base that it is to land on.
type Landing struct{ manager *Manager }

// Landing returns the operations that land.
func (m *Manager) Landing() Landing { return Landing{manager: m} }

// Land builds the task's work on its base, has the result checked, and moves the base there.
func (l Landing) Land(ctx context.Context, req Request, options LandOptions) (LandResult, error) {
	lander, err := l.lander(req, options)
	if err != nil {
		return LandResult{}, err
	}
	defer l.close(lander)
	planner, err := l.planner(lander.Git, req.Task)
	if err != nil {
		return LandResult{}, err
	}
	var work landing.Work
	work.Plan, work.Missing = planner.ForMerge(ctx, req)
	work.Question = questionOf(req)
	work.Question.Branch = cmp.Or(work.Plan.Branch, req.Branch)
	return lander.Land(ctx, work)
}

// Revert is Land for the inverse of what the task has landed.
func (l Landing) Revert(ctx context.Context, req Request, options LandOptions) (LandResult, error) {
	lander, err := l.lander(req, options)
	if err != nil {
		return LandResult{}, err
	}
	defer l.close(lander)
	return lander.Revert(ctx, questionOf(req))
}

// FateOf finds out what became of a landing that was announced. Only with ask does it use the network.
func (l Landing) FateOf(ctx context.Context, announced LandResult, ask bool) (LandFate, error) {
	lander, err := l.lander(Request{Base: announced.Base}, LandOptions{})
	if err != nil {
		return 0, err
	}
	defer l.close(lander)
	return lander.FateOf(ctx, announced, ask)
}

// UnusedBranch returns a name for a further branch of a task.
func (l Landing) UnusedBranch(req Request) (schema.Branch, error) {
	return plan.Planner{Git: l.manager.repo}.UnusedName(req)
}

// Restore makes a branch that holds a task's work again, on top of the commit that reverted it.
// It leaves a branch of that name as it is.
func (l Landing) Restore(ctx context.Context, req Request, author schema.Person, revert repo.Hash) error {
	lander, err := l.lander(req, LandOptions{Author: author})
	if err != nil {
		return err
	}
	defer l.close(lander)
	if tip, err := branches.Tip(lander.Git, req.Branch); tip != "" || err != nil {
		return err
	}
	restored, err := lander.Restore(ctx, revert)
	if err != nil {
		return err
	}
	// The survey of work knows a commit of the task's own by this word in the reflog.
	_, err = lander.Git.Git(ctx, "update-ref", "-m", "commit: restore reverted work", "--",
		string(repo.BranchRef(req.Branch)), string(restored), "")
	return err
}

func questionOf(req Request) Question {
	return Question{Task: req.Task, Branch: req.Branch, Base: req.Base, Record: req.Work, Clone: req.Clone}
}

func (l Landing) lander(req Request, options LandOptions) (*landing.Lander, error) {
	if err := plan.CheckNames(req); err != nil {
		return nil, err
	}
	m := l.manager
	git, err := repo.Open(cmp.Or(m.repo.MainCheckout, m.repo.CommonDir))
	if err != nil {
		return nil, err
	}
	repo.Refresh(git) // it has read nothing yet, so this spares a later call its work
	return &landing.Lander{
		Git:          git,
		MainCheckout: gitadmin.MainCheckout(m.repo),
		Task:         req.Task,
		Title:        req.Title,
		Base:         req.Base,
		Rules:        m.commitRules(),
		Options:      options,
		Pool:         l.pool(git),
		Notify:       m.notify,
		Prepare: func(ctx context.Context, w *scratch.Worktree) (bool, error) {
			return l.prepare(ctx, w, req)
		},
	}, nil
}

// close also lets the manager's own Repo see what has been fetched.
func (l Landing) close(lander *landing.Lander) {
	lander.Git.Close()
	repo.Refresh(l.manager.repo)
}

func (l Landing) planner(git *repo.Repo, task schema.TaskID) (plan.Planner, error) {
	m := l.manager
	rec, err := record.Read(m.repo, task)
	return plan.Planner{Git: git, Record: rec, Fetcher: &branches.Fetcher{Git: git, Notify: m.notify}, Notify: m.notify}, err
}

func (l Landing) pool(git *repo.Repo) scratch.Pool {
	m := l.manager
	folders := folder.Folders{Git: git, Root: paths.Root(m.repo), MainCheckout: m.repo.MainCheckout, Notify: m.notify}
	return scratch.Pool{Folders: folders, Dir: m.options.Dir}
}

// prepare gives the scratch worktree what a task's worktree gets, and reports whether a script ran.
func (l Landing) prepare(ctx context.Context, w *scratch.Worktree, req Request) (scripted bool, err error) {
	m := l.manager
	files := w.Files()
	checkout := gitadmin.MainCheckout(m.repo)
	f := furnisher{
		source:   workdir.At(files.Git, cmp.Or(checkout, paths.Root(m.repo))),
		worktree: files,
		bare:     checkout == "",
		options:  m.options,
		notify:   m.notify,
	}
	if err := submodules.Fill(ctx, files, m.notify); err != nil {
		return false, fmt.Errorf("fill its submodules: %w; see that their remotes answer, and have the commits", err)
	}
	err = w.RenewCopies(ctx, func() (copyfiles.Digests, error) { return f.copier().Copy(ctx, m.options.CopyFiles) })
	if err != nil {
		return false, err
	}
	if _, err := f.addHooks(ctx); err != nil {
		return false, err
	}
	scripted, err = f.runScripts(ctx, Worktree{Task: req.Task, Path: files.Path, Branch: req.Branch, Base: req.Base})
	if err != nil {
		return false, err
	}
	// Without the links, the checks could pass on the main checkout's code.
	return scripted, errors.Join(setup.LinkWorkspacePackages(ctx, f.source.Path, files), context.Cause(ctx))
}
