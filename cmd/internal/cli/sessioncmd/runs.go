package sessioncmd

import (
	"context"

	"github.com/spf13/cobra"

	"kangentic/cmd/internal/cli/complete"
	"kangentic/cmd/internal/cli/env"
	"kangentic/cmd/internal/cli/render"
	"kangentic/cmd/internal/cli/usage"
	"kangentic/hooks"
)

type runsOptions struct {
	limit  int
	output bool
}

// NewRuns returns `runs`.
func NewRuns(e *env.Env) *cobra.Command {
	opts := &runsOptions{}
	cmd := &cobra.Command{
		Use:               "runs [TASK]",
		Short:             "Show what automations did, and why some were skipped",
		Example:           "  kangentic runs k3f9 --output",
		Args:              usage.Args(0, 1),
		ValidArgsFunction: complete.TaskArg(e),
		RunE:              e.Reading(opts.run),
	}
	cmd.Flags().IntVarP(&opts.limit, "limit", "n", 0, "only the latest `N` runs")
	cmd.Flags().BoolVar(&opts.output, "output", false, "show what scripts printed, also those that succeeded")
	return cmd
}

func (o *runsOptions) run(ctx context.Context, e *env.Env, p *hooks.Project, args []string) error {
	runs, err := p.Runs(ctx, usage.Optional(args, 0))
	if err != nil {
		return err
	}
	if o.limit > 0 {
		runs = runs[max(len(runs)-o.limit, 0):]
	}
	return e.Show(runs, func() {
		if len(runs) == 0 {
			e.Say("No automation has run in this clone.")
		}
		for _, run := range runs {
			render.Run(e, run, o.output || run.Status == hooks.RunFailed)
		}
	})
}
