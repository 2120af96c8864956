package worktrees

import (
	"cmp"
	"context"
	"fmt"

	"kangentic/gitboard/repo"
	"kangentic/schema"
	"kangentic/worktrees/internal/branches"
	"kangentic/worktrees/internal/gitadmin"
	"kangentic/worktrees/internal/paths"
	"kangentic/worktrees/internal/record"
	"kangentic/worktrees/internal/report"
	"kangentic/worktrees/internal/rescue"
	"kangentic/worktrees/internal/submodules"
	"kangentic/worktrees/internal/workdir"
)

// finder finds a task's own worktree, and makes the record and git agree about it.
type finder struct {
	git     *repo.Repo
	record  *record.Record
	rescues rescue.Store
	notify  report.Notifier
}

// ownWorktree returns git's folder for the task's own worktree, or "" if none is live. It has git forget a worktree
// whose folder was deleted. `git worktree prune` would act on the person's other worktrees too.
func (f finder) ownWorktree(ctx context.Context) (gitadmin.Dir, error) {
	admin, err := gitadmin.OwnedBy(f.git, f.record.Task)
	if err != nil || admin == "" {
		return "", err
	}
	recorded := f.record.FolderPath()
	knownToGit := admin.Checkout()
	linked := gitadmin.Of(recorded)
	switch {
	case linked == admin && knownToGit == paths.Canonical(recorded):
		return admin, nil
	case gitadmin.Of(knownToGit) == admin:
		return admin, f.recordAt(knownToGit)
	case admin.Locked():
		return "", fmt.Errorf("the task's worktree %s is locked and out of reach; "+
			"bring it back, or run `git worktree unlock` on it", knownToGit)
	}
	if err := f.saveDeleted(ctx, admin); err != nil {
		return "", err
	}
	return "", gitadmin.Unregister(f.git, admin)
}

// recordAt records the task's worktree where git has it, after `git worktree move` or the loss of the record.
func (f finder) recordAt(checkout string) error {
	current, err := workdir.CurrentBranch(checkout)
	if err != nil {
		return err
	}
	f.record.State = record.State{
		Active: true,
		Folder: f.record.Locate(checkout),
		Branch: cmp.Or(f.record.Branch, current),
		Base:   f.record.Base,
		Copied: f.record.Copied,
	}
	return f.record.Save()
}

// saveDeleted saves what git still knows of a worktree whose folder was deleted.
func (f finder) saveDeleted(ctx context.Context, admin gitadmin.Dir) error {
	if !admin.Has("gitdir") {
		return nil // our own removal was cut short, after everything was saved
	}
	if err := f.rescues.SaveDeleted(ctx, worktreeToRescue(f.record, admin), f.record.Branch); err != nil {
		return err
	}
	return submodules.KeepHistory(ctx, f.git, admin, newKeptDir(f.git, f.record.Task), f.notify)
}

// followRename notices `git branch -m` in the task's own worktree, and returns the branch that the worktree is on.
// It does not save the record.
func followRename(git *repo.Repo, rec *record.Record) (schema.Branch, error) {
	current, err := workdir.CurrentBranch(rec.FolderPath())
	if err != nil {
		return "", err
	}
	branch, err := branches.AfterRename(git, rec.Branch, current)
	if err != nil {
		return "", err
	}
	rec.Branch = branch
	return current, nil
}
