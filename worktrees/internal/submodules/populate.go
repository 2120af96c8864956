// Package submodules fills a worktree's submodules, and guards the work in them and in other nested repositories,
// which a rescue cannot hold.
package submodules

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
	"time"

	"kangentic/gitboard/repo"
	"kangentic/worktrees/internal/paths"
	"kangentic/worktrees/internal/report"
	"kangentic/worktrees/internal/workdir"
)

const (
	populateLimit = 5 * time.Minute
	// clonedRef marks the commit that a submodule was given, which may be on no remote branch.
	clonedRef = "refs/kangentic/cloned"
)

// Populate is Fill for a worktree in which someone can put a failure right.
func Populate(ctx context.Context, worktree workdir.Dir, notify report.Notifier) {
	if err := Fill(ctx, worktree, notify); err != nil {
		notify.Infof("could not populate the submodules (%v); %s", err, advice(worktree))
	}
}

// Fill checks out the submodules that this clone has initialised. It initialises no others: that would change the
// config of every checkout, and clone from addresses that the person never chose.
func Fill(ctx context.Context, worktree workdir.Dir, notify report.Notifier) error {
	if !paths.Exists(filepath.Join(worktree.Path, ".gitmodules")) {
		return nil
	}
	ctx, cancel := context.WithTimeoutCause(ctx, populateLimit, errors.New("not done within 5 minutes"))
	defer cancel()
	empty, err := update(ctx, worktree)
	if len(empty) > 0 {
		notify.Infof("submodules that this clone has not initialised are empty (%s); %s", report.Some(empty), advice(worktree))
	}
	return err
}

func advice(worktree workdir.Dir) string {
	return "run `git submodule update --init --recursive` in " + worktree.Path
}

// update returns the submodules that stay empty.
func update(ctx context.Context, worktree workdir.Dir) ([]string, error) {
	for _, args := range [][]string{
		{"submodule", "--quiet", "update", "--checkout"},
		{"submodule", "--quiet", "foreach", "git submodule --quiet update --init --checkout --recursive"},
		{"submodule", "--quiet", "foreach", "--recursive", "git update-ref " + clonedRef + " HEAD"},
	} {
		if _, err := worktree.Git.Run(ctx, repo.Command{Dir: worktree.Path, Unattended: true, Args: args}); err != nil {
			return nil, err
		}
	}
	status, err := worktree.Run(ctx, "submodule", "status")
	if err != nil {
		return nil, err
	}
	var empty []string
	for line := range strings.Lines(status) {
		if strings.HasPrefix(line, "-") {
			_, name, _ := strings.Cut(strings.TrimSpace(line), " ")
			empty = append(empty, name)
		}
	}
	return empty, nil
}
