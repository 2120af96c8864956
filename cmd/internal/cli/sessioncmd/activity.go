package sessioncmd

import (
	"context"

	"github.com/spf13/cobra"

	"kangentic/adapters/session"
	"kangentic/cmd/internal/cli/complete"
	"kangentic/cmd/internal/cli/env"
	"kangentic/cmd/internal/cli/usage"
	"kangentic/hooks"
)

type activityOptions struct {
	message string
	task    string
}

// NewActivity returns `activity`.
func NewActivity(e *env.Env) *cobra.Command {
	opts := &activityOptions{}
	activities := []session.Activity{
		session.ActivityRunning, session.ActivityWaiting, session.ActivityDone, session.ActivityFailed,
	}
	cmd := &cobra.Command{
		Use:     "activity STATE",
		Short:   "Report what an agent is doing; for custom agents",
		Long:    "STATE is running, waiting, done or failed. `done --message TEXT` ends a turn with TEXT as its reply.",
		Example: `  kangentic activity done --message "All tests pass."`,

		Args:              usage.Args(1, 1),
		ValidArgsFunction: complete.Args(complete.OneOf(activities)),
		RunE:              e.Opening(opts.run),
	}
	cmd.Flags().StringVarP(&opts.message, "message", "m", "", "the reply or the reason, as `TEXT`")
	cmd.Flags().StringVar(&opts.task, "task", "", "report for `TASK`, from outside its session")
	return cmd
}

func (o *activityOptions) run(ctx context.Context, _ *env.Env, p *hooks.Project, args []string) error {
	activity, err := session.ParseActivity(args[0])
	if err != nil {
		return usage.Error{Err: err}
	}
	return p.Activity(ctx, o.task, activity, o.message)
}
