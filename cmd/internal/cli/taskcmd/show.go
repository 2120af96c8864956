package taskcmd

import (
	"context"

	"github.com/spf13/cobra"

	"kangentic/cmd/internal/cli/complete"
	"kangentic/cmd/internal/cli/env"
	"kangentic/cmd/internal/cli/render"
	"kangentic/cmd/internal/cli/usage"
	"kangentic/hooks"
)

// NewShow returns `show`.
func NewShow(e *env.Env) *cobra.Command {
	return &cobra.Command{
		Use:               "show TASK",
		Short:             "Show a task in full",
		Example:           "  kangentic show k3f9",
		Args:              usage.Args(1, 1),
		ValidArgsFunction: complete.TaskArg(e),
		RunE:              e.Reading(runShow),
	}
}

func runShow(ctx context.Context, e *env.Env, p *hooks.Project, args []string) error {
	detail, err := p.Show(ctx, args[0])
	if err != nil {
		return err
	}
	return e.Show(detail, func() { render.Detail(e, detail) })
}
