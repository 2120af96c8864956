package hooks

import (
	"context"

	"kangentic/hooks/internal/config"
	"kangentic/schema"
)

// Settings is a person's config: a global file, and one for the clone that wins over it.
type Settings = config.Settings

// OpenSettings returns the config that applies in dir, or with global, the global file alone.
func OpenSettings(dir string, global bool) (Settings, error) { return config.Open(dir, global) }

// ConfigIn returns the config that applies in dir, which need not be in a repository.
func ConfigIn(dir string) (schema.Config, error) { return config.In(dir) }

// Agent is an agent CLI, and whether it can be run here.
type Agent = config.Agent

// Agents looks for every agent that the config of dir knows. It also works outside a repository.
func Agents(ctx context.Context, dir string) ([]Agent, error) { return config.Agents(ctx, dir) }

// MCPSetup is how a client gets kangentic's MCP server: by Command, or else by Entry.
type MCPSetup = config.MCPSetup

// MCPOutcome is what InstallMCP did.
type MCPOutcome = config.MCPOutcome

// InstallMCP printed the entry and changed nothing, added it, or kept a server of that name which the CLI had.
const (
	MCPPrinted = config.MCPPrinted
	MCPAdded   = config.MCPAdded
	MCPKept    = config.MCPKept
)

// InstallMCP adds kangentic's MCP server to the user's settings of an agent CLI, where the CLI has a command for it.
// With no agent, or with onlyPrint, it changes nothing. It also works outside a repository.
func InstallMCP(ctx context.Context, dir string, agent schema.AgentName, onlyPrint bool) (MCPSetup, error) {
	return config.InstallMCP(ctx, dir, agent, onlyPrint)
}
