package landcmd

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"kangentic/cmd/internal/cli/complete"
	"kangentic/cmd/internal/cli/env"
	"kangentic/cmd/internal/cli/usage"
	"kangentic/hooks"
	"kangentic/schema"
)

type revertOptions struct{ sharedOptions }

// NewRevert returns `revert`.
func NewRevert(e *env.Env) *cobra.Command {
	opts := &revertOptions{}
	cmd := &cobra.Command{
		Use:   "revert TASK",
		Short: "Take a task's work off its base, and reopen its card",
		Long: "Land the inverse of a task's work, through the same hooks and checks as `land`. The card goes back to\n" +
			"To Do, with a new branch that holds its work, so that it can be mended and landed again.",
		Example:           "  kangentic revert k3f9\n  kangentic revert k3f9 --push",
		Args:              usage.Args(1, 1),
		ValidArgsFunction: complete.TaskArg(e),
		RunE:              e.Writing(opts.run),
	}
	opts.addFlags(cmd)
	return cmd
}

func (o *revertOptions) run(ctx context.Context, e *env.Env, p *hooks.Project, args []string) error {
	options := o.options(e)
	task, err := p.Landing().Revert(ctx, args[0], options)
	if err == nil && wantsPullRequest(e, task) {
		options.Via = schema.LandPR
		task, err = p.Landing().Revert(ctx, string(task.Task), options)
	}
	if err != nil {
		return err
	}
	printTask(e, task, false)
	return errors.Join(task.Err(), e.Show(task, func() {}))
}
