package doctor

import (
	"context"

	"kangentic/hooks/internal/open"
)

// checkWorktrees says where new worktrees go, and what would not work in them.
func checkWorktrees(ctx context.Context, dir string) []Check {
	rooms, err := open.Load(ctx, open.Options{Dir: dir})
	if err != nil {
		return nil // the check of the board has said why
	}
	defer rooms.Close()
	found, err := rooms.Worktrees.Inspect(ctx)
	if err != nil {
		return []Check{broken("worktrees", err.Error())}
	}
	if found.Folder == "" {
		return []Check{healthy("worktrees", "turned off")}
	}
	place := "new ones go in " + found.Folder
	if found.WhyInside != "" {
		place += ", since " + found.WhyInside
	}
	checks := []Check{healthy("worktrees", place)}
	if found.Hooks != "" {
		checks = append(checks, warning("worktree hooks", "git hooks will not run in a new worktree: "+found.Hooks))
	}
	hasScript := rooms.Layout.Layout.SetupScript != "" || rooms.Config.Git.InitScript != ""
	if found.Python != "" && !hasScript {
		checks = append(checks, warning("virtualenv", found.Python))
	}
	return checks
}
