package handcmd

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"kangentic/cmd/internal/cli/complete"
	"kangentic/cmd/internal/cli/env"
	"kangentic/cmd/internal/cli/usage"
	"kangentic/cmd/internal/outcome"
	"kangentic/hooks"
)

type devOptions struct {
	stop    bool
	timeout time.Duration
}

// NewDev returns `dev`.
func NewDev(e *env.Env) *cobra.Command {
	opts := &devOptions{}
	cmd := &cobra.Command{
		Use:   "dev TASK",
		Short: "Start a task's dev server, on a port of its own",
		Long: "Run the layout's devCommand in the background of a task's worktree, with a port of the task's own in $PORT,\n" +
			"and print its address once it listens. It runs until you stop it, or the worktree is removed.\n" +
			"`kangentic proc logs TASK dev` prints its output.",
		Example:           "  kangentic dev k3f9\n  kangentic dev k3f9 --stop",
		Args:              usage.Args(1, 1),
		ValidArgsFunction: complete.TaskArg(e),
		RunE:              e.Reading(opts.run),
	}
	cmd.Flags().BoolVar(&opts.stop, "stop", false, "stop it")
	cmd.Flags().DurationVar(&opts.timeout, "timeout", time.Minute,
		"stop it if it does not listen after this long; 0 waits for ever")
	usage.Exclusive(cmd, "stop", "timeout")
	return cmd
}

func (o *devOptions) run(ctx context.Context, e *env.Env, p *hooks.Project, args []string) error {
	if o.timeout < 0 {
		return usage.Errorf("--timeout cannot be negative")
	}
	server, err := o.startOrStop(ctx, p.Workplaces(), args[0])
	if err != nil {
		return err
	}
	return e.Show(server, func() { e.Linef("%s", outcome.OfDev(server)) })
}

func (o *devOptions) startOrStop(ctx context.Context, places hooks.Workplaces, task string) (hooks.DevServer, error) {
	if o.stop {
		return places.StopDev(ctx, task)
	}
	return places.StartDev(ctx, hooks.DevStart{Task: task, Timeout: o.timeout})
}
