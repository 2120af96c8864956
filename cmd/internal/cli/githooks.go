package cli

import (
	"context"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"kangentic/hooks"
)

func (a *app) gitHookCommands() []*cobra.Command {
	cmd := asGroup(&cobra.Command{Use: "hooks", Short: "Have `git pull` report on the board and apply its layout", Example: "  kangentic hooks install"})
	cmd.AddCommand(a.hooksInstallCommand(), a.hooksUninstallCommand(), a.hooksStatusCommand(), a.hooksRunCommand())
	return []*cobra.Command{cmd}
}

func (a *app) hooksInstallCommand() *cobra.Command {
	var autoApply bool
	cmd := &cobra.Command{
		Use: "install", Short: "Add the git hooks, and fetch teammates' session pointers", Args: arguments(0, 0),
		Long: "Add the git hooks beside any that are there, and have `git fetch` bring teammates' session pointers.\n" +
			"It edits no tracked file, and no folder that other repositories share.",
		Example: "  kangentic hooks install --auto-apply",
		RunE: a.opening(false, func(ctx context.Context, p *hooks.Project, _ []string) error {
			if err := p.InstallGitHooks(ctx, autoApply); err != nil {
				return err
			}
			p.MentionLayout()
			return a.showGitHooks(ctx, a.printGitHooks)
		}),
	}
	cmd.Flags().BoolVar(&autoApply, "auto-apply", false, "apply and approve the board branch's layout without asking, scripts included")
	return cmd
}

func (a *app) hooksUninstallCommand() *cobra.Command {
	return &cobra.Command{
		Use: "uninstall", Short: "Take back all that `hooks install` did", Args: arguments(0, 0), Example: "  kangentic hooks uninstall",
		RunE: run(func(ctx context.Context, _ []string) error {
			if err := hooks.UninstallGitHooks(ctx, ".", a.notice); err != nil {
				return err
			}
			return a.showGitHooks(ctx, func(status hooks.GitHooks) {
				a.linef("The hooks are uninstalled.")
				for _, hook := range status.Hooks {
					if hook.Reached {
						a.linef("%s still calls kangentic for %s; remove that line by hand.", hook.File, hook.Name)
					}
				}
			})
		}),
	}
}

func (a *app) hooksStatusCommand() *cobra.Command {
	return &cobra.Command{
		Use: "status", Short: "Say whether git reaches the hooks, and what to add if not", Args: arguments(0, 0), Example: "  kangentic hooks status",
		RunE: run(func(ctx context.Context, _ []string) error { return a.showGitHooks(ctx, a.printGitHooks) }),
	}
}

func (a *app) hooksRunCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "run NAME [ARGUMENT...]", Short: "Do kangentic's part of a git hook", Args: arguments(1, math.MaxInt),
		Long: "Do kangentic's part of the post-merge, post-rewrite, post-checkout or post-commit hook, given git's arguments.\n" +
			"It speaks only after a pull, reads no input, and never fails.",
		Example: `  kangentic hooks run post-merge "$@"`,
		RunE: run(func(ctx context.Context, args []string) error {
			if err := hooks.RunGitHook(ctx, ".", hooks.GitHookCall{Name: hooks.GitHookName(args[0]), Args: args[1:]}, a.notice); err != nil {
				a.noticef("kangentic: warning: %v", err)
			}
			return nil
		}),
	}
	cmd.Flags().SetInterspersed(false)
	return cmd
}

func (a *app) showGitHooks(ctx context.Context, text func(hooks.GitHooks)) error {
	status, err := hooks.InspectGitHooks(ctx, ".")
	if err != nil {
		return err
	}
	return show(a, status, func() { text(status) })
}

func (a *app) printGitHooks(status hooks.GitHooks) {
	if !status.Installed && !slices.ContainsFunc(status.Hooks, func(hook hooks.GitHookReach) bool { return !hook.Installable }) {
		a.linef("The hooks are not installed; `kangentic hooks install` adds them.")
	} else {
		a.printReach(status.Hooks)
	}
	if !status.OnPath {
		a.linef("kangentic is not on the PATH, and the hooks do nothing until it is.")
	}
	if status.AutoApply {
		a.linef("Auto-apply is on: the board branch's layout is applied and approved without asking.")
	} else {
		a.linef("Auto-apply is off: a new layout waits for `kangentic apply`.")
	}
	for _, remote := range status.NotesFrom {
		a.linef("A pull from %s brings teammates' session pointers.", remote)
	}
}

func (a *app) printReach(all []hooks.GitHookReach) {
	// The hooks usually stand alike, so each verdict is given once.
	for len(all) > 0 {
		first := all[0]
		alike := 1
		for alike < len(all) && verdict(all[alike]) == verdict(first) {
			alike++
		}
		var names []string
		for _, hook := range all[:alike] {
			names = append(names, string(hook.Name))
		}
		a.linef("%s: %s", strings.Join(names, ", "), verdict(first))
		for _, hook := range all[:alike] {
			if hook.Line != "" {
				a.linef("  Add to %s%s:", hook.File, placement(hook))
				a.linef("    %s", hook.Line)
			}
		}
		all = all[alike:]
	}
}

func verdict(hook hooks.GitHookReach) string {
	switch {
	case hook.Reached && hook.Line != "":
		return "active until " + string(hook.Manager) + " next installs itself. A line of your own lasts."
	case hook.Reached:
		return "active."
	case hook.Installable:
		return "cannot be reached: " + hook.Reason + ". Run `kangentic hooks install`, or add a line of your own."
	}
	return "cannot be reached: " + hook.Reason + "."
}

func placement(hook hooks.GitHookReach) string {
	if hook.Manager != "" {
		return ""
	}
	return " (an executable script), after its `#!/bin/sh`"
}
