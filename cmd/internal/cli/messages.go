package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"kangentic/gitboard"
	"kangentic/hooks"
	"kangentic/schema"
)

func (a *app) messagesCommand() *cobra.Command {
	return &cobra.Command{
		Use: "messages [TASK]", Short: "List what agents sent each other, and the comments passed on to them", Args: arguments(0, 1),
		Example: "  kangentic messages k3f9", ValidArgsFunction: completing(a.tasks()),
		RunE: a.reading(func(ctx context.Context, p *hooks.Project, args []string) error {
			messages, err := p.Messages(ctx, append(args, "")[0])
			if err != nil {
				return err
			}
			return show(a, messages, func() {
				if len(messages) == 0 {
					a.notice("No messages.")
				}
				for _, m := range messages {
					what := "message"
					from := cmp.Or(string(m.From.Agent), "a "+string(m.From.Actor))
					if m.Comment != "" {
						what = "comment"
					}
					if m.From.Task != "" {
						from += " on " + string(m.From.Task)
					} else if m.From.Actor == schema.ActorAutomation {
						from = "an automation"
					}
					a.linef("%s %s %-9s %s from %s: %s", localTime(m.At), m.Task, m.Status, what, from, gitboard.Excerpt(m.Text))
					if m.Detail != "" {
						a.block("    ", m.Detail)
					}
				}
			})
		}),
	}
}
