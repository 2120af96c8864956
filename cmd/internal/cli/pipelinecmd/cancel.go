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

type cancelOptions struct {
	reason string
}

// NewCancel returns `cancel`.
func NewCancel(e *env.Env) *cobra.Command {
	opts := &cancelOptions{}
	cmd := &cobra.Command{
		Use:   "cancel TASK",
		Short: "Give up a task, and those that wait for it",
		Long: "Move a task to Done as cancelled, with every task that waits for it and has not started. " +
			"Moving one back takes that off.",
		Example:           `  kangentic cancel k3f9 -m "The API is going away."`,
		Args:              usage.Args(1, 1),
		ValidArgsFunction: complete.TaskArg(e),
		RunE:              e.Writing(opts.run),
	}
	cmd.Flags().StringVarP(&opts.reason, "message", "m", "", "say `WHY`")
	return cmd
}

func (o *cancelOptions) run(ctx context.Context, e *env.Env, p *hooks.Project, args []string) error {
	canceled, err := p.Cancel(ctx, args[0], o.reason)
	if err != nil {
		return err
	}
	return e.Show(canceled, func() {
		for _, task := range canceled {
			e.Linef("Cancelled %s.", render.Name(task))
		}
	})
}
