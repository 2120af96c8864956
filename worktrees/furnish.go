package worktrees

import (
	"cmp"
	"context"

	"kangentic/gitboard/repo"
	"kangentic/worktrees/internal/copyfiles"
	"kangentic/worktrees/internal/environ"
	"kangentic/worktrees/internal/hookfiles"
	"kangentic/worktrees/internal/paths"
	"kangentic/worktrees/internal/report"
	"kangentic/worktrees/internal/setup"
	"kangentic/worktrees/internal/submodules"
	"kangentic/worktrees/internal/workdir"
)

// furnisher adds to a worktree what a checkout alone lacks.
type furnisher struct {
	// source is the checkout whose untracked files the worktree gets.
	source, worktree workdir.Dir
	// bare means that source is only the folder around a bare repository, of which git knows nothing.
	bare    bool
	options Options
	notify  report.Notifier
}

// furnished is what a new worktree was given.
type furnished struct {
	copied copyfiles.Digests
	// scripted is true if a script ran, and may have changed any file.
	scripted bool
}

func (b builder) furnisher() furnisher {
	checkout := cmp.Or(b.caller.MainCheckout, b.sourceCheckout().Path)
	return furnisher{
		source:   workdir.At(b.git, cmp.Or(checkout, paths.Root(b.caller))),
		worktree: b.worktree(),
		bare:     checkout == "",
		options:  b.options,
		notify:   b.notify,
	}
}

func (f furnisher) copier() copyfiles.Copier {
	return copyfiles.Copier{Source: f.source, Worktree: f.worktree, NamedOnly: f.bare, Notify: f.notify}
}

// furnish is for a new worktree.
func (f furnisher) furnish(ctx context.Context, w Worktree) (furnished, error) {
	submodules.Populate(ctx, f.worktree, f.notify)
	copied, err := f.copier().Copy(ctx, f.options.CopyFiles)
	if err != nil {
		return furnished{}, err
	}
	hooks, err := f.addHooks(ctx)
	if err != nil {
		return furnished{}, err
	}
	scripted, err := f.runScripts(ctx, w)
	if err != nil {
		return furnished{}, err
	}
	return furnished{copied: copied, scripted: scripted}, f.finish(ctx, hooks)
}

// refresh is for a worktree that is there already. The checkout may have gained hooks or packages since it was made.
func (f furnisher) refresh(ctx context.Context) error {
	hooks, err := f.addHooks(ctx)
	if err != nil {
		return err
	}
	return f.finish(ctx, hooks)
}

func (f furnisher) addHooks(ctx context.Context) (hookfiles.Files, error) {
	if f.bare {
		return hookfiles.Files{}, nil
	}
	hooks, err := hookfiles.In(ctx, f.source)
	if err != nil {
		return hookfiles.Files{}, err
	}
	return hooks, f.copier().AddMissing(ctx, hooks.Ignored)
}

// runScripts runs the team's script and then the person's, and reports whether there was any.
func (f furnisher) runScripts(ctx context.Context, w Worktree) (ran bool, err error) {
	if f.options.SetUp != nil {
		ran, err = f.options.SetUp(ctx, w)
		if err != nil {
			return false, err
		}
	}
	err = setup.RunInitScript(ctx, f.options.InitScript, w.Path, w.Task)
	return ran || f.options.InitScript != "", err
}

// finish comes after the scripts, since they may have done its work, or mended what it warns of.
func (f furnisher) finish(ctx context.Context, hooks hookfiles.Files) error {
	if err := setup.LinkWorkspacePackages(ctx, f.source.Path, f.worktree); err != nil {
		f.notify.Warnf("Node may find the main checkout's packages from this worktree (%v); install them in it", err)
	}
	if problem := hooks.ProblemIn(f.worktree.Path); problem != "" {
		f.notify.Warnf("git hooks will not run in this worktree: %s", problem)
	}
	if python := environ.For(f.worktree.Path, repo.Environ()).Deactivated; python != "" {
		f.notify.Warnf("%s", withoutPython(python))
	}
	return context.Cause(ctx)
}

func withoutPython(env string) string {
	return "agents and scripts start without the virtualenv " + env + ", which belongs to another checkout; " +
		"have setupScript or git.initScript make one in each worktree"
}
