package servecmd

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"kangentic/adapters"
	"kangentic/cmd/internal/cli/complete"
	"kangentic/cmd/internal/cli/env"
	"kangentic/cmd/internal/cli/usage"
	"kangentic/hooks"
	"kangentic/schema"
)

type installOptions struct {
	onlyPrint bool
}

func newInstall(e *env.Env) *cobra.Command {
	opts := &installOptions{}
	cmd := &cobra.Command{
		Use:   "install [AGENT]",
		Short: "Give the board's tools to an agent that you start yourself",
		Long: "Add `kangentic mcp` to your own settings of an agent CLI, through its `mcp add` command.\n" +
			"For a CLI that has none, or with no AGENT, print the entry. " +
			"Sessions that kangentic starts do not need this.",
		Example: "  kangentic mcp install claude\n  kangentic mcp install codex --print\n" +
			"  kangentic mcp install",
		Args:              usage.Args(0, 1),
		ValidArgsFunction: complete.Args(complete.OneOf(adapters.Catalog{}.Names())),
		RunE:              e.Run(opts.run),
	}
	cmd.Flags().BoolVar(&opts.onlyPrint, "print", false, "print the agent's command or entry, and change nothing")
	return cmd
}

func (o *installOptions) run(ctx context.Context, e *env.Env, args []string) error {
	setup, err := hooks.InstallMCP(ctx, ".", schema.AgentName(usage.Optional(args, 0)), o.onlyPrint)
	if err != nil {
		return err
	}
	if !setup.OnPath {
		e.Say("The entry runs `kangentic`, which is not on your PATH; put it there, or the server will not start.")
	}
	return e.Show(setup, func() { printSetup(e, setup) })
}

func printSetup(e *env.Env, setup hooks.MCPSetup) {
	switch {
	case setup.Outcome == hooks.MCPAdded:
		e.Linef("Ran `%s`. New sessions of %s have the board's tools.", setup.Command, setup.Agent)
	case setup.Outcome == hooks.MCPKept:
		e.Linef("%s already has a server named kangentic, and keeps it.", setup.Agent)
	case setup.Command != "":
		e.Block("", setup.Command)
	default:
		e.Block("", setup.Entry)
		e.Sayf("Merge this into %s.", cmp.Or(setup.File, "your MCP client's configuration"))
	}
}
