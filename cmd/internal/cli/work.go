package cli

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"kangentic/hooks"
)

func (a *app) workCommand() *cobra.Command {
	var work hooks.Work
	cmd := &cobra.Command{
		Use: "work", Short: "Claim the team's ready cards and run them, unattended", Args: arguments(0, 0),
		Long: "Sync, claim a ready card through the git remote, run it, and push its branch and its events; then the next.\n" +
			"Starting this lets anyone who can push to the board run agents on this machine. Scripts still need your approval.",
		Example: `  kangentic work --column "In Progress" --once`,
		RunE: run(func(ctx context.Context, _ []string) error {
			if work.Lease < time.Second || work.Poll <= 0 {
				return usagef("--lease must be at least 1s, and --poll more than 0")
			}
			work.Worked = func(task hooks.Task) {
				_ = show(a, task, func() { // the last flush reports a failure
					a.linef("%s is in %s.", nameOf(task), task.Column)
					if task.Blocked {
						a.linef("  It is blocked: %s.", task.BlockedReason)
					}
				})
				_ = a.out.Flush()
			}
			return hooks.RunWorker(ctx, hooks.Options{Dir: ".", Notify: a.notice}, work)
		}),
	}
	flags := cmd.Flags()
	flags.StringArrayVarP(&work.Columns, "column", "c", nil, "serve `COLUMN`, not every agent and script column; can be repeated")
	flags.BoolVar(&work.Once, "once", false, "exit when nothing is ready")
	flags.DurationVar(&work.Lease, "lease", 5*time.Minute, "how long a claim lasts if this worker dies")
	flags.DurationVar(&work.Poll, "poll", 15*time.Second, "how often to look at the remote")
	completeFlag(cmd, "column", a.columns())
	return cmd
}
