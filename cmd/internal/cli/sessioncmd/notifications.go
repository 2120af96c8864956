package sessioncmd

import (
	"context"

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
		Use:   "notifications [clear [ID|TASK...]]",
		Short: "List what agents and automations want you to know",
		Long: "List what agents and automations want you to know. One about how a card or an agent stands ends with its cause.\n" +
			"`clear` forgets the notifications with the given ids, those of the given tasks, or else all.",
		Example:   "  kangentic notifications --clear\n  kangentic notifications clear k3f9",
		Args:      cobra.ArbitraryArgs,
		ValidArgs: []string{"clear"},
		RunE:      e.Reading(opts.run),
	}
	cmd.Flags().BoolVar(&opts.clear, "clear", false, "forget them after listing them")
	return cmd
}

func (o *notificationsOptions) run(ctx context.Context, e *env.Env, p *hooks.Project, args []string) error {
	notifications, err := o.read(ctx, p, args)
	if err != nil {
		return err
	}
	return e.Show(notifications, func() {
		if len(notifications) == 0 {
			e.Say("No notifications.")
		}
		for _, n := range notifications {
			e.Linef("%s %s %s (%s)", render.Time(n.At), n.Task, n.Title, n.ID)
			e.Block("    ", n.Body)
		}
	})
}

// read returns the notifications to list, having cleared them if that is asked for.
func (o *notificationsOptions) read(ctx context.Context, p *hooks.Project, args []string) ([]hooks.Notification, error) {
	clears := o.clear
	if len(args) > 0 && args[0] == "clear" {
		clears = true
		args = args[1:]
	}
	if len(args) == 0 {
		return p.Notifications(ctx, clears)
	}
	if !clears {
		return nil, usage.Errorf("unknown argument %q; put `clear` before what is to be cleared", args[0])
	}
	return p.Attend().ClearNotifications(ctx, args...)
}
