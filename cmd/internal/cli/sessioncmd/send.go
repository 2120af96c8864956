package sessioncmd

import (
	"context"

	"github.com/spf13/cobra"

	"kangentic/adapters/session"
	"kangentic/cmd/internal/cli/complete"
	"kangentic/cmd/internal/cli/env"
	"kangentic/cmd/internal/cli/input"
	"kangentic/cmd/internal/cli/render"
	"kangentic/cmd/internal/cli/usage"
	"kangentic/hooks"
)

type sendOptions struct {
	file     string
	whenIdle bool
	timeout  timeout
}

// NewSend returns `send`.
func NewSend(e *env.Env) *cobra.Command {
	opts := &sendOptions{}
	cmd := &cobra.Command{
		Use:   "send TASK TEXT",
		Short: "Send a message to a task's agent",
		Long: "Submit a message once. " +
			"It is held until the agent can take it, and never typed at a permission prompt.",
		Example:           `  kangentic send k3f9 "Add a test for the empty case."`,
		Args:              usage.Args(1, 2),
		ValidArgsFunction: complete.TaskArg(e),
		RunE:              e.Reading(opts.run),
	}
	cmd.Flags().BoolVar(&opts.whenIdle, "when-idle", false,
		"wait for the agent's turn to end, even if it could take the message now")
	cmd.Flags().StringVarP(&opts.file, "file", "F", "", "read the message from `FILE`; - is standard input")
	opts.timeout.addTo(cmd)
	return cmd
}

func (o *sendOptions) run(ctx context.Context, e *env.Env, p *hooks.Project, args []string) error {
	text, err := input.TextOrFile(e, args, o.file)
	if err != nil {
		return err
	}
	when := session.Now
	if o.whenIdle {
		when = session.WhenIdle
	}
	ctx, cancel := o.timeout.apply(ctx)
	defer cancel()
	task, err := p.Send(ctx, args[0], text, when)
	if err != nil {
		return o.timeout.explain(err, "the agent has not taken the message")
	}
	return render.ShowTask(e, "Sent to", task)
}
