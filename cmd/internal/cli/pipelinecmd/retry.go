package pipelinecmd

import (
	"context"

	"github.com/spf13/cobra"

	"kangentic/cmd/internal/cli/complete"
	"kangentic/cmd/internal/cli/env"
	"kangentic/cmd/internal/cli/render"
	"kangentic/cmd/internal/cli/usage"
	"kangentic/hooks"
)

type retryOptions struct {
	noSpawn bool
	fresh   bool
}

// NewRetry returns `retry`.
func NewRetry(e *env.Env) *cobra.Command {
	opts := &retryOptions{}
	cmd := &cobra.Command{
		Use:               "retry TASK",
		Short:             "Run a blocked card again",
		Example:           "  kangentic retry k3f9",
		Args:              usage.Args(1, 1),
		ValidArgsFunction: complete.TaskArg(e),
		RunE:              e.Writing(opts.run),
	}
	cmd.Flags().BoolVar(&opts.noSpawn, "no-spawn", false, "only make it ready again, for a worker")
	cmd.Flags().BoolVar(&opts.fresh, "fresh", false, "start over from the base, on a new branch")
	usage.Exclusive(cmd, "no-spawn", "fresh")
	return cmd
}

func (o *retryOptions) run(ctx context.Context, e *env.Env, p *hooks.Project, args []string) error {
	moved, err := p.Retry(ctx, hooks.Retry{Task: args[0], NoSpawn: o.noSpawn, Fresh: o.fresh})
	if err != nil {
		return err
	}
	if o.noSpawn {
		return render.ShowTask(e, "Unblocked", moved.Task)
	}
	return render.ShowMoved(e, moved)
}
