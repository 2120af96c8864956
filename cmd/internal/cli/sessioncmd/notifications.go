package sessioncmd

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"kangentic/cmd/internal/cli/env"
	"kangentic/cmd/internal/cli/render"
	"kangentic/cmd/internal/cli/usage"
	"kangentic/hooks"
)

type notificationsOptions struct {
	clear bool
}

// NewNotifications returns `notifications`.
func NewNotifications(e *env.Env) *cobra.Command {
	opts := &notificationsOptions{}
	cmd := &cobra.Command{
		Use:       "notifications [clear]",
		Short:     "List what agents and automations want you to know",
		Example:   "  kangentic notifications --clear",
		Args:      cobra.MatchAll(usage.Args(0, 1), cobra.OnlyValidArgs),
		ValidArgs: []string{"clear"},
		RunE:      e.Reading(opts.run),
	}
	cmd.Flags().BoolVar(&opts.clear, "clear", false, "forget them after listing them")
	return cmd
}

func (o *notificationsOptions) run(ctx context.Context, e *env.Env, p *hooks.Project, args []string) error {
	notifications, err := p.Notifications(ctx, o.clear || slices.Contains(args, "clear"))
	if err != nil {
		return err
	}
	return e.Show(notifications, func() {
		if len(notifications) == 0 {
			e.Say("No notifications.")
		}
		for _, n := range notifications {
			e.Linef("%s %s %s", render.Time(n.At), n.Task, n.Title)
			e.Block("    ", n.Body)
		}
	})
}
