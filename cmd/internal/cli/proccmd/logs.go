package proccmd

import (
	"context"

	"github.com/spf13/cobra"

	"kangentic/cmd/internal/cli/complete"
	"kangentic/cmd/internal/cli/env"
	"kangentic/cmd/internal/cli/usage"
	"kangentic/hooks"
)

type logsOptions struct {
	limit int
}

func newLogs(e *env.Env) *cobra.Command {
	opts := &logsOptions{}
	cmd := &cobra.Command{
		Use:               "logs TASK [NAME]",
		Short:             "Print what a process has printed",
		Example:           "  kangentic proc logs k3f9 web -n 50",
		Args:              usage.Args(1, 2),
		ValidArgsFunction: complete.TaskArg(e),
		RunE:              e.Reading(opts.run),
	}
	cmd.Flags().IntVarP(&opts.limit, "limit", "n", 0, "only the last `N` lines")
	return cmd
}

func (o *logsOptions) run(ctx context.Context, e *env.Env, p *hooks.Project, args []string) error {
	log, err := p.ProcessLog(ctx, args[0], processName(args), o.limit)
	if err != nil {
		return err
	}
	return e.Show(log, func() {
		for _, line := range log.Lines {
			e.Block("", line)
		}
	})
}
