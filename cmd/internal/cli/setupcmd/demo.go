package setupcmd

import (
	"context"

	"github.com/spf13/cobra"

	"kangentic/cmd/internal/cli/env"
	"kangentic/cmd/internal/cli/usage"
	"kangentic/cmd/internal/demo"
)

// NewDemo returns `demo`.
func NewDemo(e *env.Env) *cobra.Command {
	return &cobra.Command{
		Use:   "demo",
		Short: "Watch the whole flow in a scratch repository",
		Long: "Make a scratch remote with two clones, and take a card from To Do through its checks to main.\n" +
			"A built-in scripted agent does the work, so no account or agent CLI is needed.",
		Example: "  kangentic demo",
		Args:    usage.Args(0, 0),
		RunE:    e.Run(runDemo),
	}
}

func runDemo(ctx context.Context, e *env.Env, _ []string) error { return demo.Run(ctx, e.Stdout) }
