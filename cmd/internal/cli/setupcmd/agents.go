package setupcmd

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"kangentic/cmd/internal/cli/env"
	"kangentic/cmd/internal/cli/render"
	"kangentic/cmd/internal/cli/usage"
	"kangentic/hooks"
)

// NewAgents returns `agents`.
func NewAgents(e *env.Env) *cobra.Command {
	return &cobra.Command{
		Use:     "agents",
		Short:   "Say which agent CLIs are installed, and how to get the others",
		Example: "  kangentic agents",
		Args:    usage.Args(0, 0),
		RunE:    e.Run(runAgents),
	}
}

func runAgents(ctx context.Context, e *env.Env, _ []string) error {
	agents, err := hooks.Agents(ctx, ".")
	if err != nil {
		return err
	}
	return e.Show(agents, func() {
		for _, agent := range agents {
			name := string(agent.Name)
			if agent.Default {
				name += " (default)"
			}
			detail := agent.Problem
			if agent.Installed {
				detail = strings.TrimSpace(agent.Version + " " + agent.Path)
			}
			e.Linef("%s  %s", render.Pad(name, 20), detail)
		}
	})
}
