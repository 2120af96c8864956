package config

import (
	"context"
	"fmt"
	"os/exec"

	"kangentic/adapters"
	"kangentic/schema"
)

// MCPOutcome is what InstallMCP did.
type MCPOutcome string

// The outcomes.
const (
	MCPPrinted MCPOutcome = "printed" // nothing was changed
	MCPAdded   MCPOutcome = "added"
	MCPKept    MCPOutcome = "kept" // the CLI already had a server of that name
)

// MCPSetup is how a client gets `kangentic mcp`: by Command, or else by Entry.
type MCPSetup struct {
	Agent   schema.AgentName `json:"agent,omitempty"`
	Outcome MCPOutcome       `json:"outcome"`
	Command string           `json:"command,omitempty"`
	Entry   string           `json:"entry,omitempty"`
	// File is where Entry goes, if that is known.
	File string `json:"file,omitempty"`
	// OnPath says that a client will find the program that the entry names.
	OnPath bool `json:"onPath"`
}

// InstallMCP adds `kangentic mcp` to the user's settings of an agent CLI, where the CLI has a command for it.
// With no agent, or with onlyPrint, it changes nothing. It also works outside a repository.
func InstallMCP(ctx context.Context, dir string, agent schema.AgentName, onlyPrint bool) (MCPSetup, error) {
	_, missing := exec.LookPath("kangentic")
	setup := MCPSetup{Agent: agent, Outcome: MCPPrinted, Entry: adapters.ToolsEntry, OnPath: missing == nil}
	if agent == "" {
		return setup, nil
	}
	config, err := inReadable(dir)
	if err != nil {
		return MCPSetup{}, err
	}
	if _, custom := config.Agent.Custom[agent]; custom {
		return setup, nil
	}
	catalog := Catalog(&config)
	caps, known := adapters.CapabilitiesOf(agent)
	switch {
	case !known:
		_, err := catalog.Detect(ctx, agent) // it lists the known ones
		return MCPSetup{}, err
	case caps.Tools == adapters.ToolsNone:
		return MCPSetup{}, fmt.Errorf("%s takes no MCP server; choose another agent, such as claude or codex", caps.DisplayName)
	case caps.ToolsSetup.Add == nil:
		setup.Entry = caps.ToolsSetup.Entry
		setup.File = caps.ToolsSetup.File
		return setup, nil
	}
	setup.Entry = ""
	setup.Command = caps.AddToolsCommand()
	if onlyPrint {
		return setup, nil
	}
	installed, err := catalog.Detect(ctx, agent)
	if err != nil {
		return MCPSetup{}, err
	}
	written, err := installed.AddTools(ctx)
	if err != nil {
		return MCPSetup{}, err
	}
	setup.Outcome = MCPKept
	if written {
		setup.Outcome = MCPAdded
	}
	return setup, nil
}
