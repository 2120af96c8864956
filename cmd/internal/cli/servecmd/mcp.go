// Package servecmd holds the commands that offer the board to other programs: over MCP, and over HTTP.
package servecmd

import (
	"context"
	"errors"
	"os"

	"github.com/spf13/cobra"

	"kangentic/adapters/selfcall"
	"kangentic/adapters/session"
	"kangentic/cmd/internal/cli/env"
	"kangentic/cmd/internal/cli/usage"
	"kangentic/cmd/internal/cli/version"
	"kangentic/cmd/internal/mcp"
	"kangentic/gitboard/home"
	"kangentic/hooks"
	"kangentic/schema"
)

type mcpOptions struct {
	agent string
}

// NewMCP returns `mcp`.
func NewMCP(e *env.Env) *cobra.Command {
	opts := &mcpOptions{}
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Offer the board's tools to an agent, over MCP on standard input and output",
		Long: "Agents that kangentic starts have these tools already. " +
			"`kangentic mcp install` gives them to one that you start.",
		Example: "  kangentic mcp install claude",
		Args:    usage.Args(0, 0),
		RunE:    e.Run(opts.run),
	}
	cmd.Flags().StringVar(&opts.agent, "agent", "", "record calls as this `AGENT`'s, whatever the client calls itself")
	cmd.AddCommand(newInstall(e))
	return cmd
}

func (o *mcpOptions) run(ctx context.Context, _ *env.Env, _ []string) error {
	dir, err := os.Getwd()
	if err != nil {
		return err
	}
	return serveTools(ctx, dir, schema.AgentName(o.agent))
}

// ServeSessionTools is a session's own server. With no session it offers nothing.
func ServeSessionTools(ctx context.Context, own selfcall.Session) error {
	if own == (selfcall.Session{}) {
		return mcp.ServeStdio(ctx, mcp.Options{Version: version.Current().Version})
	}
	if err := session.Open(own.Dir).AdoptEnvironment(ctx, own.Task, own.ID); err != nil {
		return err
	}
	clone, _ := home.OfSessions(own.Dir)
	return serveTools(ctx, clone.GitDir, "")
}

func serveTools(ctx context.Context, dir string, agent schema.AgentName) error {
	options, err := toolOptions(dir, agent)
	if err != nil {
		return err
	}
	err = mcp.ServeStdio(ctx, options)
	if errors.Is(err, context.Canceled) {
		return nil // a signal is how clients end a server
	}
	return err
}

func toolOptions(dir string, agent schema.AgentName) (mcp.Options, error) {
	config, err := hooks.ConfigIn(dir)
	if err != nil {
		return mcp.Options{}, err
	}
	return mcp.Options{Dir: dir, Agent: agent, Version: version.Current().Version, Tools: config.MCP.ToolSet}, nil
}
