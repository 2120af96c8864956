package sessioncmd

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"kangentic/cmd/internal/cli/complete"
	"kangentic/cmd/internal/cli/env"
	"kangentic/cmd/internal/cli/render"
	"kangentic/cmd/internal/cli/usage"
	"kangentic/gitboard"
	"kangentic/hooks"
	"kangentic/schema"
)

// NewMessages returns `messages`.
func NewMessages(e *env.Env) *cobra.Command {
	return &cobra.Command{
		Use:               "messages [TASK]",
		Short:             "List what agents sent each other, and the comments passed on to them",
		Example:           "  kangentic messages k3f9",
		Args:              usage.Args(0, 1),
		ValidArgsFunction: complete.TaskArg(e),
		RunE:              e.Reading(runMessages),
	}
}

func runMessages(ctx context.Context, e *env.Env, p *hooks.Project, args []string) error {
	messages, err := p.Messages(ctx, usage.Optional(args, 0))
	if err != nil {
		return err
	}
	return e.Show(messages, func() {
		if len(messages) == 0 {
			e.Say("No messages.")
		}
		for _, message := range messages {
			printMessage(e, message)
		}
	})
}

func printMessage(e *env.Env, m hooks.Message) {
	what := "message"
	if m.Comment != "" {
		what = "comment"
	}
	from := cmp.Or(string(m.From.Agent), "a "+string(m.From.Actor))
	if m.From.Task != "" {
		from += " on " + string(m.From.Task)
	} else if m.From.Actor == schema.ActorAutomation {
		from = "an automation"
	}
	e.Linef("%s %s %-9s %s from %s: %s", render.Time(m.At), m.Task, m.Status, what, from, gitboard.Excerpt(m.Text))
	if m.Detail != "" {
		e.Block("    ", m.Detail)
	}
}
