package githook

import (
	"context"
	"slices"
	"strings"

	"kangentic/gitboard/repo"
)

// From 2.54 on, git also runs hooks that its config names. Those touch no file,
// reach every worktree, and outlast any hook manager.

func (n Name) configName() string    { return "kangentic-" + string(n) }
func (n Name) configSection() string { return "hook." + n.configName() }

// listed asks git whether it can run hooks from config, and whether it would run ours.
func listed(ctx context.Context, r *repo.Repo, name Name) (supported, runs bool, err error) {
	const (
		noHooks           = 1
		unknownSubcommand = 129
	)
	list, err := r.Git(ctx, "hook", "list", string(name))
	switch repo.ExitCode(err) {
	case unknownSubcommand:
		return false, false, nil
	case noHooks:
		return true, false, nil
	}
	if err != nil {
		return true, false, err
	}
	return true, slices.Contains(strings.Split(list, "\n"), name.configName()), nil
}

func configured(ctx context.Context, r *repo.Repo, name Name) bool {
	_, err := r.Git(ctx, "config", "--local", "--get", name.configSection()+".event")
	return err == nil
}

func configure(ctx context.Context, r *repo.Repo, name Name) error {
	// Git appends the arguments to the command.
	command := "run() { " + name.line() + "; }; run"
	if _, err := r.Git(ctx, "config", "--local", name.configSection()+".command", command); err != nil {
		return err
	}
	_, err := r.Git(ctx, "config", "--local", name.configSection()+".event", string(name))
	return err
}

func unconfigure(ctx context.Context, r *repo.Repo, name Name) error {
	if !configured(ctx, r, name) {
		return nil
	}
	_, err := r.Git(ctx, "config", "--local", "--remove-section", name.configSection())
	return err
}
