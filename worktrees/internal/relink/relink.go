// Package relink mends the links between git and the tasks' worktrees after the repository was moved or copied.
// `git worktree repair` would act on the person's own worktrees too, and in a copy it would take the original's.
package relink

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"kangentic/gitboard/repo"
	"kangentic/schema"
	"kangentic/worktrees/internal/folder"
	"kangentic/worktrees/internal/gitadmin"
	"kangentic/worktrees/internal/paths"
	"kangentic/worktrees/internal/record"
	"kangentic/worktrees/internal/report"
	"kangentic/worktrees/internal/workdir"
)

// All mends every task's worktree that needs it. Where none does, it takes no lock and writes nothing.
func All(ctx context.Context, r *repo.Repo, notify report.Notifier) error {
	admins, err := gitadmin.List(r)
	if err != nil {
		return err
	}
	var failures []error
	for _, admin := range admins {
		task := admin.Owner()
		if task == "" || admin.Sound() {
			continue
		}
		if err := one(ctx, r, task, notify); err != nil {
			failures = append(failures, fmt.Errorf("mend the links of task %s's worktree: %w", task, err))
		}
	}
	return errors.Join(failures...)
}

// one reads the record under the lock, since the task's own lock is not held.
func one(ctx context.Context, r *repo.Repo, task schema.TaskID, notify report.Notifier) error {
	return gitadmin.Exclusively(r, func() error {
		rec, err := record.Read(r, task)
		if err != nil {
			return err
		}
		return mend(ctx, r, rec, notify)
	})
}

// Task mends one task's worktree, and its record.
func Task(ctx context.Context, r *repo.Repo, rec *record.Record, notify report.Notifier) error {
	return gitadmin.Exclusively(r, func() error { return mend(ctx, r, rec, notify) })
}

func mend(ctx context.Context, r *repo.Repo, rec *record.Record, notify report.Notifier) error {
	admin, err := gitadmin.OwnedBy(r, rec.Task)
	if err != nil {
		return err
	}
	if path := find(r, rec, admin); path != "" {
		return link(ctx, rec, admin, workdir.At(r, path))
	}
	inUse := rec.Making != nil || rec.Active && rec.Borrowed == ""
	if inUse && ofOriginal(r, rec.FolderPath()) {
		return leaveToOriginal(rec, admin, notify)
	}
	return nil
}

// find returns where the worktree that git knows by admin is now, or "".
func find(r *repo.Repo, rec *record.Record, admin gitadmin.Dir) string {
	// Without that file, a removal was cut short.
	if admin == "" || !admin.Has("gitdir") {
		return ""
	}
	known := admin.Checkout()
	if admin.Holds(known) {
		return known
	}
	root := paths.Root(r)
	name := filepath.Base(known)
	oldParent := filepath.Base(filepath.Dir(known))
	// The places that came along with the checkout go first: in a copy, the others are the original's.
	for _, path := range []string{
		filepath.Join(folder.Beside(root), name),
		filepath.Join(filepath.Dir(root), oldParent, name),
		rec.FolderPath(),
		known,
	} {
		linked := gitadmin.Of(path)
		if linked != "" && linked.Name() == admin.Name() && !ofOriginal(r, path) {
			return paths.Canonical(path)
		}
	}
	return ""
}

// ofOriginal reports whether path is a working worktree of another repository.
func ofOriginal(r *repo.Repo, path string) bool {
	linked := gitadmin.Of(path)
	_, ours := paths.Inside(r.CommonDir, string(linked))
	return !ours && linked.Holds(path)
}

// link saves the record first, since only broken links make the next command look again.
func link(ctx context.Context, rec *record.Record, admin gitadmin.Dir, worktree workdir.Dir) error {
	path := worktree.Path
	if rec.Folder != "" && paths.Canonical(rec.FolderPath()) != path {
		rec.Folder = rec.Locate(path)
		if err := rec.Save(); err != nil {
			return err
		}
	}
	if admin.Holds(path) && admin.Sound() {
		return nil
	}
	if err := linkSubmodules(ctx, admin, worktree); err != nil {
		return err
	}
	return admin.Link(path)
}

// leaveToOriginal has a copy of a repository forget a worktree that was not copied with it.
func leaveToOriginal(rec *record.Record, admin gitadmin.Dir, notify report.Notifier) error {
	if admin != "" {
		// Without this file, git lists no worktree, and `git worktree repair` cannot take the original's.
		_ = os.Remove(admin.File("gitdir"))
		if err := paths.RemoveAll(string(admin)); err != nil {
			return err
		}
	}
	notify.Infof("%s and its uncommitted files stay with the repository that this one was copied from; "+
		"here, the task gets a new worktree at its next start", rec.FolderPath())
	rec.Active = false
	rec.Making = nil
	rec.Copied = nil
	return rec.Save()
}
