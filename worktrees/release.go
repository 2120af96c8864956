package worktrees

import (
	"cmp"
	"context"
	"fmt"

	"kangentic/gitboard/repo"
	"kangentic/schema"
	"kangentic/worktrees/internal/artifacts"
	"kangentic/worktrees/internal/branches"
	"kangentic/worktrees/internal/folder"
	"kangentic/worktrees/internal/paths"
	"kangentic/worktrees/internal/record"
	"kangentic/worktrees/internal/report"
	"kangentic/worktrees/internal/rescue"
	"kangentic/worktrees/internal/survey"
)

// ReleaseOptions say what goes besides the worktree.
type ReleaseOptions struct {
	// DeleteBranch deletes the branch if nothing was rescued and its base or another
	// local branch holds all its commits.
	DeleteBranch bool
	// Base is the task's base, if that may have changed since the worktree was made.
	Base schema.Branch
	// Force deletes the branch and every rescue and artifact, whatever they hold.
	Force bool
	// Artifacts keeps a plain copy of the uncommitted and ignored files.
	Artifacts bool
}

// Released says what Release did.
type Released struct {
	// Path is the folder that was removed, if any.
	Path          string
	Branch, Base  schema.Branch
	BranchDeleted bool
	// Unmerged counts the branch's commits that the base lacks.
	Unmerged int
	// Squashed says that the base holds their changes all the same.
	Squashed bool
	// LostTip and LostRescue are the commits that only Force could delete, if there were any.
	LostTip, LostRescue repo.Hash
	// Rescue holds the task's uncommitted files, saved now or by an earlier Release.
	Rescue repo.Ref
	// Kept says why the folder was left in place, if it was.
	Kept string
}

// Release removes the task's worktree, after saving what is not committed. A
// borrowed checkout and its branch stay. The options also apply to a branch
// that an earlier Release left.
func (m *Manager) Release(ctx context.Context, task schema.TaskID, o ReleaseOptions) (Released, error) {
	rec, err := record.Read(m.repo, task)
	if err != nil {
		return Released{}, err
	}
	if !rec.Stored() {
		return Released{}, nil
	}
	ctx, j, err := m.begin(ctx, task)
	if err != nil {
		return Released{}, err
	}
	defer j.git.Close()
	return j.releaser().release(ctx, o)
}

// releaser ends a task's use of its checkout, and decides what goes with it.
type releaser struct {
	git       *repo.Repo
	record    *record.Record
	finder    finder
	remover   remover
	folders   folder.Folders
	rescues   rescue.Store
	artifacts artifacts.Store
	notify    report.Notifier
}

// release returns what it has done so far even if it fails.
func (r releaser) release(ctx context.Context, o ReleaseOptions) (Released, error) {
	var done Released
	if err := r.releaseFolder(ctx, o, &done); err != nil {
		return done, err
	}
	w := describe(r.record)
	done.Branch = w.Branch
	done.Base = cmp.Or(o.Base, w.Base)
	if err := r.releaseSavedWork(ctx, o, &done); err != nil {
		return done, err
	}
	err := r.releaseBranch(ctx, o, &done)
	return done, err
}

func (r releaser) releaseFolder(ctx context.Context, o ReleaseOptions, done *Released) error {
	own, err := r.finder.ownWorktree(ctx)
	if err != nil {
		return err
	}
	if own == "" {
		return r.releaseWithoutWorktree(done)
	}
	done.Kept, err = r.remover.remove(ctx, own, removeOptions{artifacts: o.Artifacts})
	if err != nil {
		return err
	}
	if done.Kept == "" {
		done.Path = r.record.FolderPath()
	}
	return nil
}

// releaseWithoutWorktree is for a task that git knows no worktree of.
func (r releaser) releaseWithoutWorktree(done *Released) error {
	if !r.record.Active {
		return nil
	}
	path := r.record.FolderPath()
	switch {
	case r.record.Borrowed != "":
		// The checkout is not the task's to remove.
	case paths.Exists(path):
		done.Kept = fmt.Sprintf("git no longer knows %s as a worktree, so its files cannot be saved; "+
			"take what you need and delete it", path)
	default:
		// This finishes a removal that was cut short.
		if err := r.folders.Delete(path); err != nil {
			return err
		}
	}
	r.record.Active = false
	return r.record.Save()
}

// releaseSavedWork destroys the rescues, landed tips and artifacts on Force, and otherwise names a rescue that stays.
func (r releaser) releaseSavedWork(ctx context.Context, o ReleaseOptions, done *Released) error {
	if o.Force && done.Kept == "" {
		lost, err := r.rescues.DeleteAll(ctx)
		done.LostRescue = lost
		if err != nil {
			return err
		}
		if err := branches.DropKept(ctx, r.git, r.record.Task); err != nil {
			return err
		}
		return r.artifacts.DeleteAll()
	}
	refs, err := r.rescues.List(ctx)
	if err != nil {
		return err
	}
	if len(refs) > 0 {
		done.Rescue = refs[0]
	}
	return nil
}

func (r releaser) releaseBranch(ctx context.Context, o ReleaseOptions, done *Released) error {
	tip, err := branches.Tip(r.git, done.Branch)
	if err != nil || tip == "" {
		return err
	}
	// `land` deletes such a branch itself, after the move.
	if kept, _ := r.git.Resolve(branches.KeptRef(r.record.Task)); kept == tip && !o.Force {
		return nil
	}
	done.Unmerged, err = branches.Unmerged(ctx, r.git, done.Branch, done.Base, tip)
	if err != nil {
		return err
	}
	done.Squashed = done.Unmerged > 0 && r.hasLanded(ctx, done.Branch, done.Base)
	allowed, err := r.mayDeleteBranch(ctx, o, *done, tip)
	if err != nil || !allowed {
		return err
	}
	if err := branches.Delete(ctx, r.git, done.Branch); err != nil {
		r.notify.Infof("kept branch %s (%v)", done.Branch, err)
		return context.Cause(ctx)
	}
	done.BranchDeleted = true
	if o.Force && done.Unmerged > 0 {
		done.LostTip = tip
	}
	return nil
}

// hasLanded only chooses a notice, so a failure means no.
func (r releaser) hasLanded(ctx context.Context, branch, base schema.Branch) bool {
	findings, err := survey.Run(ctx, r.git, []Question{{Branch: branch, Base: base}})
	return err == nil && !findings[0].State.IsOutstanding()
}

func (r releaser) mayDeleteBranch(ctx context.Context, o ReleaseOptions, done Released, tip repo.Hash) (bool, error) {
	if !o.DeleteBranch && !o.Force {
		return false, nil
	}
	ours := r.record.Borrowed == "" && branches.MadeFor(done.Branch, r.record.Task) && done.Branch != done.Base
	stillNeeded := done.Kept != "" || done.Rescue != ""
	if !ours || stillNeeded {
		return false, nil
	}
	if o.Force || done.Unmerged == 0 {
		return true, nil
	}
	own, err := branches.CountOwn(ctx, r.git, done.Branch, tip)
	if err != nil {
		return false, err
	}
	return own == 0, nil
}
