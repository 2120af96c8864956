package pipelinecmd

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"kangentic/cmd/internal/cli/complete"
	"kangentic/cmd/internal/cli/env"
	"kangentic/cmd/internal/cli/render"
	"kangentic/cmd/internal/cli/usage"
	"kangentic/hooks"
)

type workOptions struct {
	work hooks.Work
}

// NewWork returns `work`.
func NewWork(e *env.Env) *cobra.Command {
	opts := &workOptions{}
	cmd := &cobra.Command{
		Use:   "work",
		Short: "Claim the team's ready cards and run them, unattended",
		Long: "Sync, claim a ready card through the git remote, run it, and push its branch and its events; " +
			"then the next.\n" +
			"Starting this lets anyone who can push to the board run agents on this machine. " +
			"Scripts still need your approval.",
		Example: `  kangentic work --column "In Progress" --once`,
		Args:    usage.Args(0, 0),
		RunE:    e.Run(opts.run),
	}
	flags := cmd.Flags()
	flags.StringArrayVarP(&opts.work.Columns, "column", "c", nil,
		"serve `COLUMN`, not every column that runs or checks; can be repeated")
	flags.BoolVar(&opts.work.Once, "once", false, "exit when nothing is ready")
	flags.DurationVar(&opts.work.Lease, "lease", 5*time.Minute, "how long a claim lasts if this worker dies")
	flags.DurationVar(&opts.work.Poll, "poll", 15*time.Second, "how often to look at the remote")
	complete.Flag(cmd, "column", complete.Columns(e))
	return cmd
}

func (o *workOptions) run(ctx context.Context, e *env.Env, _ []string) error {
	work := o.work
	if work.Lease < time.Second || work.Poll <= 0 {
		return usage.Errorf("--lease must be at least 1s, and --poll more than 0")
	}
	work.Worked = func(task hooks.Task) { showWorked(e, task) }
	return hooks.RunWorker(ctx, e.ProjectOptions(), work)
}

// showWorked lets the worker go on if output fails. The last flush reports that.
func showWorked(e *env.Env, task hooks.Task) {
	_ = e.Show(task, func() {
		e.Linef("%s is in %s.", render.Name(task), task.Column)
		if task.Blocked {
			e.Linef("  It is blocked: %s.", task.BlockedReason)
		}
	})
	_ = e.Out.Flush()
}
