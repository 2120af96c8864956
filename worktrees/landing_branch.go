package worktrees

import (
	"context"
	"maps"
	"slices"

	"kangentic/gitboard/private"
	"kangentic/gitboard/repo"
	"kangentic/schema"
	"kangentic/worktrees/internal/branches"
	"kangentic/worktrees/internal/landing"
	"kangentic/worktrees/internal/leftovers"
	"kangentic/worktrees/internal/record"
	"kangentic/worktrees/internal/remnant"
	"kangentic/worktrees/internal/report"
	"kangentic/worktrees/internal/rescue"
	"kangentic/worktrees/internal/workdir"
)

// Uncommitted lists the files that CommitAll would commit or hold back. It warns of any other work in this clone that
// a landing of the branch leaves out.
func (l Landing) Uncommitted(ctx context.Context, task schema.TaskID, branch schema.Branch) ([]string, error) {
	m := l.manager
	notify := report.Notifier(m.notify)
	rec, err := record.Read(m.repo, task)
	if err != nil {
		return nil, err
	}
	if !rec.Live() {
		refs, err := rescue.Store{Git: m.repo, Task: task}.List(ctx)
		for _, ref := range refs {
			notify.Warnf("the task's uncommitted files are not part of the landing; %s", rescue.HowToRecover(ref))
		}
		return nil, err
	}
	current, err := workdir.CurrentBranch(rec.Checkout())
	if err != nil {
		return nil, err
	}
	if current != branch {
		if rec.Borrowed == "" {
			notify.Warnf("the task's worktree is on %s, and only %s is landed", report.Head(current), branch)
		}
		return nil, nil
	}
	changed, err := workdir.At(m.repo, rec.Checkout()).Changed(ctx, "all")
	if rec.Borrowed != "" && len(changed) > 0 { // they may be the person's own
		notify.Warnf("uncommitted work in %s is not part of the landing: %s", rec.Checkout(), report.Some(changed))
		return nil, nil
	}
	return changed, err
}

// CommitAll commits what is uncommitted in a task's own worktree, apart from what is large or looks like a secret.
// The caller holds the task's lock.
func (l Landing) CommitAll(ctx context.Context, task schema.TaskID) (Leftovers, error) {
	m := l.manager
	rec, err := record.Read(m.repo, task)
	if err != nil || !rec.Live() {
		return Leftovers{}, err
	}
	worktree := workdir.At(m.repo, rec.FolderPath())
	found, err := leftovers.Stage(ctx, worktree)
	if err != nil || len(found.Committed) == 0 {
		return found, err
	}
	return found, m.commitStaged(ctx, worktree)
}

// Keep saves the tip with which a branch has landed, before DeleteBranch. It does nothing unless this clone has
// that branch, and the tip holds all of it.
func (l Landing) Keep(ctx context.Context, task schema.TaskID, branch schema.Branch, tip repo.Hash) error {
	git := l.manager.repo
	local, err := branches.Tip(git, branch)
	if err != nil || !landing.Holds(git, tip, local) {
		return err
	}
	return branches.Keep(ctx, git, task, tip)
}

// DeleteBranch deletes a branch that was made for a task, if Keep has saved all its commits and no checkout is on it.
// The caller holds the task's lock.
func (l Landing) DeleteBranch(ctx context.Context, task schema.TaskID, branch schema.Branch) (deleted bool, err error) {
	git := l.manager.repo
	rec, err := record.Read(git, task)
	if err != nil || rec.Borrowed != "" || rec.Live() {
		return false, err
	}
	tip, err := branches.Tip(git, branch)
	if err != nil {
		return false, err
	}
	kept, err := git.Resolve(branches.KeptRef(task))
	if err != nil || !landing.Holds(git, kept, tip) {
		return false, err
	}
	if err := branches.Delete(ctx, git, branch); err != nil {
		report.Notifier(l.manager.notify).Infof("kept branch %s (%v)", branch, err)
		return false, context.Cause(ctx)
	}
	return true, nil
}

// Kept lists the tips that Keep has saved for a task. They are the only copy of its commits until the base's upstream
// holds the commit with which it landed. In a clone with no remote, the base itself counts.
func (l Landing) Kept(ctx context.Context, task schema.TaskID, base schema.Branch, landed repo.Hash) ([]Remnant, error) {
	git := l.manager.repo
	refs, err := branches.AllKept(ctx, git, task)
	if len(refs) == 0 || err != nil {
		return nil, err
	}
	tips, err := branches.TipsOf(git, base)
	if err != nil {
		return nil, err
	}
	shared := tips.Fetched
	if branches.Upstream(git, base).Remote == "" {
		shared = tips.Local
	}
	isShared, err := landing.IsIn(ctx, git, task, shared, landed)
	if err != nil {
		return nil, err
	}
	var found []Remnant
	for _, ref := range slices.Sorted(maps.Keys(refs)) {
		bytes, err := branches.StrayBytes(ctx, git, "", refs[ref])
		if err != nil {
			return nil, err
		}
		found = append(found, Remnant{
			Kind:     remnant.Landed,
			Name:     string(ref),
			Commit:   refs[ref],
			Bytes:    bytes,
			OnlyHere: !isShared,
			Remove:   func(ctx context.Context) error { return git.UpdateRef(ctx, ref, "", refs[ref], "clean") },
		})
	}
	return found, nil
}

// IdleScratches calls visit with each scratch worktree that no landing is using. Its Remove works only during that call.
func (l Landing) IdleScratches(visit func(Remnant) error) error {
	return l.pool(l.manager.repo).Idle(func(path string, remove func() error) error {
		return visit(Remnant{
			Kind:   remnant.Scratch,
			Name:   path,
			Bytes:  private.Size(path),
			Remove: func(context.Context) error { return remove() },
		})
	})
}

// Unpushed names the commits of a base that its upstream lacked when it was last fetched, oldest first.
func (l Landing) Unpushed(ctx context.Context, base schema.Branch) ([]string, error) {
	git := l.manager.repo
	tips, err := branches.TipsOf(git, base)
	if tips.Local == "" || tips.Fetched == "" || err != nil {
		return nil, err
	}
	return repo.RevList(ctx, git, []repo.Hash{tips.Local, "^" + tips.Fetched}, "--reverse", "--no-commit-header", "--format=%h %s")
}

// RemoveScratches deletes the scratch worktrees that no landing is using.
func (l Landing) RemoveScratches() error {
	return l.pool(l.manager.repo).Idle(func(_ string, remove func() error) error { return remove() })
}
