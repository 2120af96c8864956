package worktrees

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"kangentic/gitboard/repo"
)

// built is what Undo needs to know of a finished build.
type built struct {
	before  record
	attempt attempt
	admin   adminDir
	// head and tree are what the agent was handed.
	head, tree repo.Hash
	rescue     retirement
}

func (j *job) build(ctx context.Context, req Request, p plan) (Undo, error) {
	b := built{before: j.rec, attempt: attempt{Branch: p.branch}, head: p.tip}
	if p.local == "" {
		b.attempt.CreatedAt = p.tip
	}
	if err := j.chooseFolder(req.Title); err != nil {
		return nil, err
	}
	if err := j.hideFolder(); err != nil {
		return nil, err
	}
	if err := j.clearFolder(); err != nil {
		return nil, err
	}
	// Written first, so that whoever comes after a kill knows that the folder is ours and unfinished.
	j.rec.Active = false
	j.rec.Making = &b.attempt
	if err := j.save(); err != nil {
		return nil, err
	}
	if err := j.fill(ctx, req, p, &b); err != nil {
		if undoErr := j.takeBack(context.WithoutCancel(ctx), b); undoErr != nil {
			j.notify("could not clear up; the next start will (%v)", undoErr)
		}
		return nil, err
	}
	if was := b.before; was.Active && was.Borrowed != "" && !was.Unbound && was.Branch == p.branch {
		j.notify("%s has left branch %s, so the task now has its own worktree", j.path(was.Borrowed), p.branch)
	}
	return func(ctx context.Context) error { return j.undoBuild(ctx, b) }, nil
}

func (j *job) fill(ctx context.Context, req Request, p plan, b *built) (err error) {
	if b.admin, err = j.addWorktree(ctx, p); err != nil {
		return err
	}
	if err := j.checkOut(ctx, p.tip); err != nil {
		return err
	}
	j.populateSubmodules(ctx)
	if j.rec.Copied, err = j.copyFiles(ctx); err != nil {
		return err
	}
	if err := j.runInitScript(ctx); err != nil {
		return err
	}
	// Last, so that the agent's version of a file wins over the init script's.
	if b.rescue, err = j.restore(ctx, b.admin, p.tip, req.Fresh); err != nil {
		return err
	}
	if j.options.InitScript != "" || b.rescue.commit != "" {
		// Without a tree to compare with, Undo errs towards saving.
		if handed, err := j.takeSnapshot(ctx, b.admin); err == nil {
			b.tree = handed.tree
		}
	}
	if err := context.Cause(ctx); err != nil {
		return err
	}
	j.rec = record{Active: true, Folder: j.rec.Folder, Branch: p.branch, Base: p.base, Copied: j.rec.Copied, FetchFailed: j.fetchErr != nil}
	if err := j.save(); err != nil {
		return err
	}
	// Only now, because an unfinished worktree is thrown away.
	return j.retire(context.WithoutCancel(ctx), b.rescue)
}

// addWorktree leaves the slow part, writing the files, for outside the lock.
func (j *job) addWorktree(ctx context.Context, p plan) (admin adminDir, err error) {
	args := []string{"worktree", "add", "--quiet", "--no-checkout"}
	switch {
	case p.local != "":
		args = append(args, "--", j.folder(), string(p.branch))
	case p.track != "":
		args = append(args, "--track", "-b", string(p.branch), "--", j.folder(), string(p.track))
	default:
		args = append(args, "--no-track", "-b", string(p.branch), "--", j.folder(), string(p.tip))
	}
	err = j.exclusively(func() error {
		if _, err := j.in(ctx, j.startedIn(), args...); err != nil {
			return err
		}
		admin = adminOf(j.folder())
		if admin == "" {
			return fmt.Errorf("git made no worktree at %s", j.folder())
		}
		return j.register(ctx, admin, p.base)
	})
	if err == nil && p.local != "" && p.local != p.tip {
		// Git has just confirmed that no other checkout is on the branch.
		err = j.git.UpdateRef(ctx, repo.BranchRef(p.branch), p.tip, p.local, "fast-forward")
	}
	return admin, err
}

// startedIn is the checkout whose sparse patterns and hooks a new worktree gets, as with `git worktree add`.
func (j *job) startedIn() string {
	if Owner(j.repo) != "" || !exists(j.repo.Checkout) || j.repo.Checkout == j.folder() {
		return j.git.Checkout
	}
	return j.repo.Checkout
}

// checkOut does the second half of `git worktree add`.
func (j *job) checkOut(ctx context.Context, tip repo.Hash) error {
	if _, err := j.in(ctx, j.folder(), "read-tree", "--reset", "-u", "--no-recurse-submodules", "HEAD"); err != nil {
		return err
	}
	// A relative core.hooksPath must not pick a hook out of a teammate's branch.
	hooks, err := j.in(ctx, j.startedIn(), "rev-parse", "--path-format=absolute", "--git-path", "hooks")
	if err != nil {
		return err
	}
	if _, err := j.in(ctx, j.folder(), "-c", "core.hooksPath="+hooks,
		"hook", "run", "--ignore-missing", "post-checkout", "--", strings.Repeat("0", len(tip)), string(tip), "1"); err != nil {
		return fmt.Errorf("the post-checkout hook failed in the new worktree (%w); mend it and try again", err)
	}
	return nil
}

// undoBuild saves first if the agent got as far as changing something.
func (j *job) undoBuild(ctx context.Context, b built) error {
	own, err := j.ownWorktree(ctx)
	if err != nil || own == "" {
		return err
	}
	if err := j.vacate(ctx); err != nil {
		return err
	}
	if kept, err := j.reasonToKeep(ctx, own); err != nil || kept != "" {
		return cmp.Or(err, fmt.Errorf("kept %s: %s", j.folder(), kept))
	}
	now, err := j.takeSnapshot(ctx, own)
	if err != nil {
		return err
	}
	if now.head == b.head && now.tree == cmp.Or(b.tree, now.headTree) && len(now.extra) == 0 {
		if err := j.unretire(ctx, b.rescue); err != nil {
			return err
		}
		return j.takeBack(ctx, b)
	}
	if _, err := j.remove(ctx, own); err != nil {
		return err
	}
	if saved, _ := j.git.Resolve(j.rescueRef()); saved != "" {
		j.notify("the agent had already changed files; they come back at the next start, or %s", howToRecover(j.rescueRef()))
	}
	return nil
}

func (j *job) takeBack(ctx context.Context, b built) error {
	j.rec.Active = false
	j.rec.Making = &b.attempt
	if err := j.abandon(ctx); err != nil {
		return err
	}
	return j.revertRecord(b.before)
}

// abandon removes a worktree that no agent has worked in, and the branch made for it.
func (j *job) abandon(ctx context.Context) error {
	admins, err := j.admins()
	if err != nil {
		return err
	}
	folder := canonical(j.folder())
	admins = slices.DeleteFunc(admins, func(a adminDir) bool {
		at := a.checkout()
		// Git may have been killed before it wrote where the worktree is.
		unfinished := at == "" && strings.HasPrefix(filepath.Base(string(a)), filepath.Base(folder))
		return at != folder && !unfinished && a.owner() != j.task
	})
	if err := j.deleteFolder(admins...); err != nil {
		return err
	}
	if made := j.rec.Making; made.CreatedAt != "" && made.Branch.Valid() {
		// A killed git leaves its lock on the ref, which nobody else knows of yet.
		_ = os.Remove(filepath.Join(j.git.CommonDir, string(repo.BranchRef(made.Branch))+".lock"))
		tip, err := j.tipOf(made.Branch)
		if err != nil {
			return err
		}
		if tip == made.CreatedAt {
			if err := j.deleteBranch(ctx, made.Branch); err != nil {
				j.notify("kept branch %s (%v)", made.Branch, err)
			}
		}
	}
	j.rec.Making = nil
	return j.save()
}
