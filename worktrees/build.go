package worktrees

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"kangentic/gitboard/repo"
	"kangentic/worktrees/internal/branches"
	"kangentic/worktrees/internal/folder"
	"kangentic/worktrees/internal/gitadmin"
	"kangentic/worktrees/internal/names"
	"kangentic/worktrees/internal/paths"
	"kangentic/worktrees/internal/plan"
	"kangentic/worktrees/internal/record"
	"kangentic/worktrees/internal/report"
	"kangentic/worktrees/internal/rescue"
	"kangentic/worktrees/internal/setup"
	"kangentic/worktrees/internal/workdir"
)

// builder makes a task's own worktree, and can take it back.
type builder struct {
	caller, git *repo.Repo
	options     Options
	record      *record.Record
	fetcher     *branches.Fetcher
	folders     folder.Folders
	rescues     rescue.Store
	finder      finder
	remover     remover
	notify      report.Notifier
}

// built is what it takes to undo a build.
type built struct {
	before  record.State
	attempt record.Attempt
	// head and tree are what the agent was handed. tree is empty if the files are those of head, or are unknown.
	head, tree repo.Hash
	rescue     rescue.Used
}

func (b builder) worktree() workdir.Dir { return workdir.At(b.git, b.record.FolderPath()) }

func (b builder) build(ctx context.Context, req Request, p plan.Plan) (Undo, error) {
	made := &built{before: b.record.State, attempt: record.Attempt{Branch: p.Branch}, head: p.Tip}
	if p.Local == "" {
		made.attempt.CreatedAt = p.Tip
	}
	if err := b.prepareFolder(req.Title); err != nil {
		return nil, err
	}
	// Written first, so that whoever comes after a kill knows that the folder is ours and unfinished.
	b.record.Active = false
	b.record.Making = &made.attempt
	if err := b.record.Save(); err != nil {
		return nil, err
	}
	if err := b.fill(ctx, req, p, made); err != nil {
		if undoErr := b.takeBack(context.WithoutCancel(ctx), made); undoErr != nil {
			b.notify.Infof("could not clear up; the next start will (%v)", undoErr)
		}
		return nil, err
	}
	before := made.before
	wasBound := before.Active && before.Borrowed != "" && !before.Unbound
	if wasBound && before.Branch == p.Branch {
		b.notify.Infof("%s has left branch %s, so the task now has its own worktree",
			b.record.Path(before.Borrowed), p.Branch)
	}
	return func(ctx context.Context) error { return b.undo(ctx, made) }, nil
}

func (b builder) prepareFolder(title string) error {
	if err := chooseFolder(b.record, b.caller, b.options.Dir, title, b.notify); err != nil {
		return err
	}
	if err := b.folders.Hide(b.record.FolderPath()); err != nil {
		return err
	}
	return b.folders.Clear(b.record.FolderPath())
}

// chooseFolder fixes the task's path in its record, unless it has one that still suits. setting is Options.Dir.
func chooseFolder(rec *record.Record, caller *repo.Repo, setting, title string, notify report.Notifier) error {
	name := names.Folder(title, rec.Task)
	if rec.Folder != "" {
		if !folder.LeftBehind(caller, rec.FolderPath()) {
			return nil
		}
		name = filepath.Base(rec.FolderPath())
	}
	path, err := folder.Choose(caller, setting, name, notify)
	if err != nil {
		return err
	}
	rec.Folder = rec.Locate(path)
	return nil
}

// fill does all the steps after whose failure the folder has to be taken back.
func (b builder) fill(ctx context.Context, req Request, p plan.Plan, made *built) error {
	admin, err := b.addWorktree(ctx, p)
	if err != nil {
		return err
	}
	if err := setup.ShareGitCryptKeys(admin, b.git.CommonDir, b.caller.GitDir); err != nil {
		return err
	}
	if err := b.checkOut(ctx, p.Tip); err != nil {
		return err
	}
	w := Worktree{Task: req.Task, Path: b.record.FolderPath(), Branch: p.Branch, Base: p.Base}
	added, err := b.furnisher().furnish(ctx, w)
	if err != nil {
		return err
	}
	b.record.Copied = added.copied
	// After the set-up, so that the agent's version of a file wins over the init script's.
	worktree := worktreeToRescue(b.record, admin)
	if req.Fresh {
		made.rescue, err = b.rescues.Skip()
	} else {
		made.rescue, err = b.rescues.Restore(ctx, worktree, p.Tip)
	}
	if err != nil {
		return err
	}
	if added.scripted || !made.rescue.IsZero() {
		// After a failure there is no tree to compare with, and undo errs towards saving.
		handed, _ := b.rescues.Snapshot(ctx, worktree)
		made.tree = handed.Tree
	}
	if err := context.Cause(ctx); err != nil {
		return err
	}
	if err := b.markReady(p); err != nil {
		return err
	}
	// Only now, because an unfinished worktree is thrown away.
	return b.rescues.Drop(context.WithoutCancel(ctx), made.rescue)
}

// addWorktree does the first half of `git worktree add`. It leaves the slow part, writing the files, for
// outside the lock.
func (b builder) addWorktree(ctx context.Context, p plan.Plan) (gitadmin.Dir, error) {
	path := b.record.FolderPath()
	args := []string{"worktree", "add", "--quiet", "--no-checkout"}
	switch {
	case p.Local != "":
		args = append(args, "--", path, string(p.Branch))
	case p.Track != "":
		args = append(args, "--track", "-b", string(p.Branch), "--", path, string(p.Track))
	default:
		args = append(args, "--no-track", "-b", string(p.Branch), "--", path, string(p.Tip))
	}
	var admin gitadmin.Dir
	err := gitadmin.Exclusively(b.git, func() error {
		if _, err := b.sourceCheckout().Run(ctx, args...); err != nil {
			return err
		}
		admin = gitadmin.Of(path)
		if admin == "" {
			return fmt.Errorf("git made no worktree at %s", path)
		}
		if err := admin.Link(path); err != nil {
			return err
		}
		return gitadmin.Register(ctx, b.git, admin, b.record.Task, p.Base)
	})
	if err != nil {
		return "", err
	}
	if p.Local != "" && p.Local != p.Tip {
		// Git has just confirmed that no other checkout is on the branch.
		if err := b.git.UpdateRef(ctx, repo.BranchRef(p.Branch), p.Tip, p.Local, "fast-forward"); err != nil {
			return "", err
		}
	}
	return admin, nil
}

// sourceCheckout is the checkout whose sparse patterns and hooks a new worktree gets, as with `git worktree add`.
// It is never a task's worktree.
func (b builder) sourceCheckout() workdir.Dir {
	current := b.caller.Checkout
	if Owner(b.caller) != "" || !paths.Exists(current) || current == b.record.FolderPath() {
		return workdir.At(b.git, b.git.Checkout)
	}
	return workdir.At(b.git, current)
}

// sourceHooks is the git setting for running the source checkout's hooks in the worktree. A relative core.hooksPath
// must not pick a hook out of a teammate's branch.
func (b builder) sourceHooks(ctx context.Context) (string, error) {
	hooks, err := b.sourceCheckout().Run(ctx, "rev-parse", "--path-format=absolute", "--git-path", "hooks")
	return "core.hooksPath=" + hooks, err
}

// checkOut does the second half of `git worktree add`.
func (b builder) checkOut(ctx context.Context, tip repo.Hash) error {
	if _, err := b.worktree().Run(ctx, "read-tree", "--reset", "-u", "--no-recurse-submodules", "HEAD"); err != nil {
		return err
	}
	ownHooks, err := b.sourceHooks(ctx)
	if err != nil {
		return err
	}
	noCommit := strings.Repeat("0", len(tip))
	_, err = b.worktree().Run(ctx, "-c", ownHooks,
		"hook", "run", "--ignore-missing", "post-checkout", "--", noCommit, string(tip), "1")
	if err != nil {
		return fmt.Errorf("the post-checkout hook failed in the new worktree (%w); mend it and try again", err)
	}
	return nil
}

func (b builder) markReady(p plan.Plan) error {
	b.record.State = record.State{
		Active:      true,
		Folder:      b.record.Folder,
		Branch:      p.Branch,
		Base:        p.Base,
		Copied:      b.record.Copied,
		FetchFailed: b.fetcher.Failed(),
	}
	return b.record.Save()
}

// undo removes a finished worktree. It saves first if the agent got as far as changing something.
func (b builder) undo(ctx context.Context, made *built) error {
	own, err := b.finder.ownWorktree(ctx)
	if err != nil || own == "" {
		return err
	}
	reasonToKeep, err := b.remover.prepare(ctx, own)
	if err != nil {
		return err
	}
	if reasonToKeep != "" {
		return fmt.Errorf("kept %s: %s", b.record.FolderPath(), reasonToKeep)
	}
	now, err := b.rescues.Snapshot(ctx, worktreeToRescue(b.record, own))
	if err != nil {
		return err
	}
	untouched := now.Head == made.head && now.Tree == cmp.Or(made.tree, now.HeadTree) && len(now.Extra) == 0
	if untouched {
		if err := b.rescues.UndoDrop(ctx, made.rescue); err != nil {
			return err
		}
		return b.takeBack(ctx, made)
	}
	if _, err := b.remover.remove(ctx, own, removeOptions{}); err != nil {
		return err
	}
	if b.rescues.HasCurrent() {
		b.notify.Infof("the agent had already changed files; they come back at the next start, or %s",
			rescue.HowToRecover(b.rescues.Ref()))
	}
	return nil
}

// takeBack removes a worktree that no agent has worked in, and puts the record back as it was.
func (b builder) takeBack(ctx context.Context, made *built) error {
	b.record.Active = false
	b.record.Making = &made.attempt
	if err := b.remover.removeUnfinished(ctx); err != nil {
		return err
	}
	return b.record.Revert(made.before)
}
