package worktrees

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"kangentic/gitboard/private"
	"kangentic/gitboard/repo"
	"kangentic/schema"
	"kangentic/worktrees/internal/artifacts"
	"kangentic/worktrees/internal/branches"
	"kangentic/worktrees/internal/copyfiles"
	"kangentic/worktrees/internal/folder"
	"kangentic/worktrees/internal/gitadmin"
	"kangentic/worktrees/internal/paths"
	"kangentic/worktrees/internal/record"
	"kangentic/worktrees/internal/report"
	"kangentic/worktrees/internal/rescue"
	"kangentic/worktrees/internal/submodules"
	"kangentic/worktrees/internal/workdir"
)

// remover deletes a task's own worktree, once nothing in it can be lost.
type remover struct {
	git       *repo.Repo
	record    *record.Record
	folders   folder.Folders
	rescues   rescue.Store
	artifacts artifacts.Store
	// vacate is Options.Vacate.
	vacate func(context.Context, schema.TaskID) error
	// sweepLater is Options.SweepLater.
	sweepLater func(parent string) error
	notify     report.Notifier
}

type removeOptions struct {
	// artifacts is ReleaseOptions.Artifacts.
	artifacts bool
}

func (r remover) worktree() workdir.Dir { return workdir.At(r.git, r.record.FolderPath()) }

// remove saves the worktree's work and deletes it, or says why it has to stay.
func (r remover) remove(ctx context.Context, admin gitadmin.Dir, o removeOptions) (reasonToKeep string, err error) {
	reasonToKeep, err = r.prepare(ctx, admin)
	if err != nil || reasonToKeep != "" {
		return reasonToKeep, err
	}
	current, err := followRename(r.git, r.record)
	if err != nil {
		return "", err
	}
	if err := r.saveFiles(ctx, admin, o); err != nil {
		return fmt.Sprintf("its files could not be saved (%v)", err), context.Cause(ctx)
	}
	if err := r.keepOutsideGit(ctx, admin); err != nil {
		return "", err
	}
	var lost []string
	if !o.artifacts {
		lost = r.unsavedIgnoredFiles(ctx)
	}
	if err := context.Cause(ctx); err != nil {
		return "", err
	}
	if err := r.foldersFor(admin).Delete(r.record.FolderPath(), admin); err != nil {
		return "", err
	}
	if current != "" && current != r.record.Branch {
		r.notify.Infof("the worktree was on branch %s, which stays as it is", current)
	}
	if len(lost) > 0 {
		r.notify.Infof("ignored files went with the worktree: %s", report.Some(lost))
	}
	r.record.Active = false
	r.record.Copied = nil
	return "", r.record.Save()
}

// foldersFor leaves the files of a landed task to another process if there are many, which can take seconds to delete.
func (r remover) foldersFor(admin gitadmin.Dir) folder.Folders {
	const largeIndex = 64 << 10 // about a thousand files
	folders := r.folders
	kept, _ := r.git.Resolve(branches.KeptRef(r.record.Task)) // without it they are deleted at once
	if kept != "" && private.Size(admin.File("index")) > largeIndex {
		folders.SweepLater = r.sweepLater
	}
	return folders
}

// Sweep deletes the worktrees in a folder that were left to Options.SweepLater.
func Sweep(parent string) error { return folder.Sweep(parent) }

// prepare ends what runs in the worktree. It then says why a removal would lose what no rescue can hold, or "".
func (r remover) prepare(ctx context.Context, admin gitadmin.Dir) (reasonToKeep string, err error) {
	if r.vacate != nil {
		if err := r.vacate(ctx, r.record.Task); err != nil {
			return "", err
		}
	}
	if admin.Locked() {
		return "it is locked; run `git worktree unlock` on it", nil
	}
	return submodules.ReasonToKeep(ctx, r.worktree(), admin)
}

// saveFiles makes the rescue, and the artifacts if they are wanted.
func (r remover) saveFiles(ctx context.Context, admin gitadmin.Dir, o removeOptions) error {
	snapshot, err := r.rescues.Snapshot(ctx, worktreeToRescue(r.record, admin))
	if err != nil {
		return err
	}
	if err := r.rescues.Save(ctx, snapshot, r.record.Branch); err != nil {
		return err
	}
	if !o.artifacts {
		return nil
	}
	return r.artifacts.Save(ctx, r.worktree(), snapshot.HeadTree, snapshot.Tree)
}

// keepOutsideGit saves what a rescue does not hold: edited copies of git.copyFiles, and the commits of submodules.
func (r remover) keepOutsideGit(ctx context.Context, admin gitadmin.Dir) error {
	copiesDir := newKeptDir(r.git, r.record.Task)
	if err := copyfiles.KeepEdited(r.record.Copied, r.record.FolderPath(), copiesDir, r.notify); err != nil {
		return err
	}
	return submodules.KeepHistory(ctx, r.git, admin, newKeptDir(r.git, r.record.Task), r.notify)
}

// unsavedIgnoredFiles is only for a notice, so a failure means none.
func (r remover) unsavedIgnoredFiles(ctx context.Context) []string {
	ignored, _ := r.worktree().Ignored(ctx)
	return slices.DeleteFunc(ignored, func(name string) bool { return r.record.Copied[name] != "" })
}

// removeUnfinished removes the worktree that the record is Making, and the branch made for it. It saves nothing,
// since no agent has worked there.
func (r remover) removeUnfinished(ctx context.Context) error {
	admins, err := r.unfinishedAdmins()
	if err != nil {
		return err
	}
	if err := r.folders.Delete(r.record.FolderPath(), admins...); err != nil {
		return err
	}
	if err := r.deleteUnusedBranch(ctx, *r.record.Making); err != nil {
		return err
	}
	r.record.Making = nil
	return r.record.Save()
}

// unfinishedAdmins finds git's folders for the task's worktree, however early git was killed.
func (r remover) unfinishedAdmins() ([]gitadmin.Dir, error) {
	all, err := gitadmin.List(r.git)
	if err != nil {
		return nil, err
	}
	path := paths.Canonical(r.record.FolderPath())
	var ours []gitadmin.Dir
	for _, admin := range all {
		checkout := admin.Checkout()
		// Git may have been killed before it wrote where the worktree is.
		namedAfterFolder := checkout == "" && strings.HasPrefix(admin.Name(), filepath.Base(path))
		if checkout == path || namedAfterFolder || admin.Owner() == r.record.Task {
			ours = append(ours, admin)
		}
	}
	return ours, nil
}

// deleteUnusedBranch deletes the branch that an attempt created, unless it has moved since.
func (r remover) deleteUnusedBranch(ctx context.Context, attempt record.Attempt) error {
	if attempt.CreatedAt == "" || !attempt.Branch.Valid() {
		return nil
	}
	// A killed git leaves its lock on the ref, which nobody else knows of yet.
	_ = os.Remove(filepath.Join(r.git.CommonDir, string(repo.BranchRef(attempt.Branch))+".lock"))
	tip, err := branches.Tip(r.git, attempt.Branch)
	if err != nil {
		return err
	}
	if tip != attempt.CreatedAt {
		return nil
	}
	if err := branches.Delete(ctx, r.git, attempt.Branch); err != nil {
		r.notify.Infof("kept branch %s (%v)", attempt.Branch, err)
	}
	return nil
}

func worktreeToRescue(rec *record.Record, admin gitadmin.Dir) rescue.Worktree {
	return rescue.Worktree{Path: rec.FolderPath(), Admin: admin, Copied: rec.Copied}
}

// newKeptDir names a new folder for work that a rescue cannot hold.
func newKeptDir(git *repo.Repo, task schema.TaskID) string {
	return git.Home().KeptWork(task, schema.RandomID(4))
}
