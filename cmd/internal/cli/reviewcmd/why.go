package reviewcmd

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"kangentic/cmd/internal/cli/env"
	"kangentic/cmd/internal/cli/render"
	"kangentic/cmd/internal/cli/usage"
	"kangentic/hooks"
	"kangentic/schema"
)

type whyOptions struct {
	revision string
}

// NewWhy returns `why`.
func NewWhy(e *env.Env) *cobra.Command {
	opts := &whyOptions{}
	cmd := &cobra.Command{
		Use:   "why FILE:LINE",
		Short: "Trace a line of code to its task, agent, review and cost",
		Long: "Trace a line of code to the task that last changed it, with that task's agents, review and cost.\n" +
			"The line is counted in this checkout, and FILE may be relative to the current folder.",
		Example: "  kangentic why README.md:1",
		Args:    usage.Args(1, 1),
		RunE:    e.Reading(opts.run),
	}
	cmd.Flags().StringVar(&opts.revision, "rev", "", "count the line in `REVISION`, such as the base, and not in this checkout")
	return cmd
}

func (o *whyOptions) run(ctx context.Context, e *env.Env, p *hooks.Project, args []string) error {
	span, err := schema.ParseSpan(args[0])
	if err != nil {
		return usage.Errorf("%v", err)
	}
	if span.EndLine != span.Line {
		return usage.Errorf("%s is a range; name one line", span.Lines())
	}
	dir, _ := os.Getwd() // without it, the path starts at the top
	origin, err := p.Origins().Trace(ctx, hooks.LineQuestion{Path: span.Path, Line: span.Line, Dir: dir, Revision: o.revision})
	if err != nil {
		return err
	}
	return e.Show(origin, func() { render.Origin(e, origin) })
}
