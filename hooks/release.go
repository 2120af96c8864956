package hooks

import (
	"context"
	"errors"

	"kangentic/adapters/session"
	"kangentic/gitboard"
	"kangentic/gitboard/layout"
	"kangentic/gitboard/repo"
	"kangentic/hooks/internal/automation"
	"kangentic/schema"
	"kangentic/worktrees"
)

func (p *Project) stopSession(ctx context.Context, id schema.TaskID, options session.StopOptions) error {
	if _, err := p.sessions.Stop(ctx, id, options); !errors.Is(err, session.ErrNotLive) {
		return err
	}
	return nil
}

// runStopScript lets a project stop what a session cannot, such as containers. Its failure only warns.
func (p *Project) runStopScript(ctx context.Context, id schema.TaskID) {
	text := p.layout.Layout.StopScript
	worktree, found, _ := p.worktrees.Lookup(id) // Release reports any error
	if text == "" || !found || worktree.Borrowed {
		return
	}
	if !p.layout.Allows(layout.StopScriptRisk(text)) {
		p.notify("warning: stopScript was skipped: " + notApproved)
		return
	}
	script := automation.Script{Template: text, Variables: schema.Variables{"taskId": string(id), "worktreePath": worktree.Path}, Dir: worktree.Path}
	if output, err := script.Run(ctx, "stopScript", exitLimit); err != nil {
		p.notifyf("warning: stopScript failed: %v: %s", err, gitboard.Excerpt(output))
	}
}

// releaseWorktree removes a task's worktree, and says where its work can be found.
func (p *Project) releaseWorktree(ctx context.Context, id schema.TaskID, options worktrees.ReleaseOptions, done bool) error {
	if err := p.stopProcesses(ctx, id); err != nil {
		return err
	}
	p.runStopScript(ctx, id)
	options.Artifacts = done || p.isDone(ctx, id)
	released, err := p.worktrees.Release(ctx, id, options)
	if err != nil {
		return err
	}
	if p.owner == id && released.Path != "" {
		p.notifyf("This folder is gone with the worktree; `cd %s`.", p.projectPath())
		if p.repo, err = repo.Open(p.repo.CommonDir); err != nil {
			return err
		}
		if err := p.load(); err != nil {
			return err
		}
	}
	if released.Kept != "" {
		p.notify("The worktree stays: " + released.Kept)
	}
	if released.Rescue != "" {
		p.notifyf("Uncommitted files are saved in %s. They come back with the worktree, or into any checkout with `git cherry-pick -n -m1 %[1]s`.", released.Rescue)
	}
	commits := gitboard.Count(released.Unmerged, "commit")
	switch {
	case released.BranchDeleted:
		p.notifyf("Deleted branch %s.", released.Branch)
	case released.Squashed:
		p.notifyf("Kept branch %s, though %s already holds its changes.", released.Branch, released.Base)
	case released.Unmerged > 0 && done:
		p.notifyf("Nothing was merged: branch %s has %s that %s lacks. Merge it with `kangentic merge %s`, or push it for review.",
			released.Branch, commits, released.Base, id)
	case released.Unmerged > 0:
		p.notifyf("Kept branch %s: it has %s that %s lacks. `git log %[3]s..%[1]s` lists them.", released.Branch, commits, released.Base)
	}
	if released.LostTip != "" {
		p.notifyf("Destroyed its unmerged commits (the tip was %.10s). Restoring the task does not bring them back.", released.LostTip)
	}
	if released.LostRescue != "" {
		p.notifyf("Destroyed its uncommitted files (they were commit %.10s).", released.LostRescue)
	}
	if !released.BranchDeleted || released.Unmerged > 0 && !options.Force {
		return nil
	}
	// Otherwise a teammate who starts the task would be told to wait for a branch that will never be pushed.
	_, err = p.update(ctx, func(d *gitboard.Draft) error {
		if task := d.Current(id); task == nil || task.Branch != released.Branch || task.StartedIn != p.clone {
			return nil
		}
		return d.Bind(id, "", "")
	})
	return err
}

// isDone is for a card that reached Done by some other way than a move, such as an undo.
func (p *Project) isDone(ctx context.Context, id schema.TaskID) (done bool) {
	p.warn(p.view(ctx, func(b *gitboard.Board) error {
		card, known := b.Card(id)
		done = known && !card.Deleted && b.Columns.Of(card.Column).Role == schema.RoleDone
		return nil
	}))
	return done
}
