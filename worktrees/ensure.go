package worktrees

import (
	"context"
	"errors"
	"fmt"

	"kangentic/gitboard/repo"
	"kangentic/worktrees/internal/branches"
	"kangentic/worktrees/internal/gitadmin"
	"kangentic/worktrees/internal/plan"
	"kangentic/worktrees/internal/record"
	"kangentic/worktrees/internal/report"
	"kangentic/worktrees/internal/workdir"
)

// Request says which code a task's agent should find.
type Request = plan.Request

// Undo takes back what one call of Ensure made.
type Undo func(context.Context) error

func nothingToUndo(context.Context) error { return nil }

// Ensure returns a checkout that is ready for the task's agent, making or rebuilding it if need be. If it fails, it
// leaves nothing behind.
func (m *Manager) Ensure(ctx context.Context, req Request) (Worktree, Undo, error) {
	if err := plan.CheckNames(req); err != nil {
		return Worktree{}, nil, err
	}
	ctx, j, err := m.begin(ctx, req.Task)
	if err != nil {
		return Worktree{}, nil, err
	}
	defer j.git.Close()
	undo, err := j.starter().ensure(ctx, req)
	if err != nil {
		return Worktree{}, nil, err
	}
	w := describe(j.record)
	w.GitDirs = gitDirsOf(j.git, w.Path)
	w.FetchFailed = j.fetcher.Failed()
	// A failure to count must not fail a start.
	behind, _ := branches.Behind(j.git, w.Branch, w.Base)
	if behind > 0 {
		j.notify.Infof("%s is %s behind %s", w.Branch, report.Commits(behind), w.Base)
	}
	return w, func(ctx context.Context) error {
		defer j.git.Close()
		// An interrupt is a common reason to undo, and must not cut that short too.
		return undo(context.WithoutCancel(ctx))
	}, nil
}

func gitDirsOf(git *repo.Repo, checkout string) []string {
	own := string(gitadmin.Of(checkout))
	if own == "" || own == git.CommonDir {
		return []string{git.CommonDir}
	}
	return []string{git.CommonDir, own}
}

// starter decides where a task's agent works: in the worktree that it has, in a new one, or in an existing checkout.
type starter struct {
	caller, git *repo.Repo
	// enabled is Options.Enabled.
	enabled  bool
	record   *record.Record
	planner  plan.Planner
	finder   finder
	builder  builder
	remover  remover
	existing existingCheckouts
	notify   report.Notifier
}

func (s starter) ensure(ctx context.Context, req Request) (Undo, error) {
	own, err := s.finder.ownWorktree(ctx)
	if err != nil {
		return nil, err
	}
	if req.Here {
		return s.startHere(ctx, req, own)
	}
	if own == "" && !s.enabled {
		return s.existing.useWithWorktreesOff(req)
	}
	// A teammate who started over has moved the task to another branch.
	superseded := plan.NamesTeammatesBranch(req) && req.Branch != s.record.Branch
	if own != "" && !req.Fresh && !superseded {
		return nothingToUndo, s.reuse(ctx, req, own)
	}
	return s.startOnBranch(ctx, req, own)
}

func (s starter) startHere(ctx context.Context, req Request, own gitadmin.Dir) (Undo, error) {
	if req.Fresh {
		return nil, errors.New("--here uses this checkout as it is and --fresh starts over from the base; " +
			"pass one of them")
	}
	if own == "" {
		return s.existing.useCurrent(req)
	}
	if Owner(s.caller) != s.record.Task {
		return nil, fmt.Errorf("the task already has its own worktree at %s; "+
			"leave out --here, or move the task to To Do first", s.record.FolderPath())
	}
	return nothingToUndo, s.reuse(ctx, req, own)
}

// startOnBranch chooses the task's branch and gets a checkout on it. own, if there is one, is replaced.
func (s starter) startOnBranch(ctx context.Context, req Request, own gitadmin.Dir) (Undo, error) {
	p, err := s.planner.ForWorktree(ctx, req)
	if errors.Is(err, plan.ErrNoBase) && s.hasNoBranches(ctx) {
		return s.existing.useBeforeFirstCommit()
	}
	if err != nil {
		return nil, err
	}
	if own != "" {
		if err := s.makeRoom(ctx, own); err != nil {
			return nil, err
		}
	}
	if p.Local != "" {
		checkout, err := gitadmin.CheckoutOn(ctx, s.git, gitadmin.MainCheckout(s.caller), p.Branch)
		if err != nil {
			return nil, err
		}
		if checkout != "" {
			return s.existing.useOnTaskBranch(checkout, p)
		}
	}
	return s.builder.build(ctx, req, p)
}

func (s starter) hasNoBranches(ctx context.Context) bool {
	refs, err := s.git.Refs(ctx, "refs/heads", "refs/remotes")
	if err != nil {
		return false
	}
	return len(refs) == 0
}

// makeRoom removes the live worktree so that one on another branch can take its path.
func (s starter) makeRoom(ctx context.Context, own gitadmin.Dir) error {
	reasonToKeep, err := s.remover.remove(ctx, own, removeOptions{})
	if err != nil {
		return err
	}
	if reasonToKeep != "" {
		return fmt.Errorf("cannot replace the worktree at %s: %s", s.record.FolderPath(), reasonToKeep)
	}
	return nil
}

// reuse brings the live worktree and its record up to date.
func (s starter) reuse(ctx context.Context, req Request, own gitadmin.Dir) error {
	before := s.record.State
	current, err := followRename(s.git, s.record)
	if err != nil {
		return err
	}
	if current != s.record.Branch {
		s.notify.Infof("the worktree is on %s, not on the task's branch %s", report.Head(current), s.record.Branch)
	} else if req.StartedBy != "" {
		if err := s.catchUp(ctx, req); err != nil {
			return err
		}
	}
	if err := s.builder.furnisher().refresh(ctx); err != nil {
		return err
	}
	base, err := s.planner.KnownBase(req)
	if err != nil {
		return err
	}
	s.record.Base = base
	if base != before.Base {
		register := func() error { return gitadmin.Register(ctx, s.git, own, s.record.Task, base) }
		if err := gitadmin.Exclusively(s.git, register); err != nil {
			return err
		}
	}
	if s.record.Branch == before.Branch && base == before.Base {
		return nil
	}
	return s.record.Save()
}

// catchUp brings what a teammate pushed into the live worktree, if git can do so without touching local work.
func (s starter) catchUp(ctx context.Context, req Request) error {
	local, err := branches.Tip(s.git, s.record.Branch)
	if err != nil || local == "" {
		return err
	}
	p, err := s.planner.FromLocal(ctx, req, s.record.Branch, local)
	if err != nil {
		return err
	}
	if p.Tip == local {
		return nil
	}
	worktree := workdir.At(s.git, s.record.FolderPath())
	ownHooks, err := s.builder.sourceHooks(ctx)
	if err != nil {
		return err
	}
	_, err = worktree.Run(ctx, "-c", ownHooks,
		"merge", "--quiet", "--ff-only", "--no-autostash", "--no-overwrite-ignore", string(p.Tip))
	if err != nil {
		s.notify.Infof("%s has newer commits on the remote; pull them in %s (%v)", p.Branch, worktree.Path, err)
	}
	return context.Cause(ctx)
}
