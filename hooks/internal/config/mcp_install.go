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

// Only MCPAdded has changed the CLI's settings.
const (
	MCPPrinted MCPOutcome = "printed" // the person is to set it up
	MCPAdded   MCPOutcome = "added"
	MCPKept    MCPOutcome = "kept" // the CLI already had a server of that name
)

// MCPSetup is how a client gets kangentic's MCP server: by Command, or else by Entry.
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

// InstallMCP adds kangentic's MCP server to the user's settings of an agent CLI, where the CLI has a command for it.
// With no agent, or with onlyPrint, it changes nothing. It also works outside a repository.
func InstallMCP(ctx context.Context, dir string, agent schema.AgentName, onlyPrint bool) (MCPSetup, error) {
	_, lookErr := exec.LookPath("kangentic")
	setup := MCPSetup{Agent: agent, Outcome: MCPPrinted, Entry: adapters.ToolsEntry, OnPath: lookErr == nil}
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
	if !known {
		_, err := catalog.Detect(ctx, agent) // its error lists the known agents
		return MCPSetup{}, err
	}
	if caps.Tools == adapters.ToolsNone {
		return MCPSetup{}, fmt.Errorf("%s takes no MCP server; choose another agent, such as claude or codex",
			caps.DisplayName)
	}
	if caps.ToolsSetup.Add == nil {
		setup.Entry = caps.ToolsSetup.Entry
		setup.File = caps.ToolsSetup.File
		return setup, nil
	}

	setup.Entry = ""
	setup.Command = caps.AddToolsCommand()
	if onlyPrint {
		return setup, nil
	}
	setup.Outcome, err = addMCPServer(ctx, catalog, agent)
	if err != nil {
		return MCPSetup{}, err
	}
	return setup, nil
}

// addMCPServer runs the agent CLI's own command for adding a server.
func addMCPServer(ctx context.Context, catalog adapters.Catalog, agent schema.AgentName) (MCPOutcome, error) {
	installed, err := catalog.Detect(ctx, agent)
	if err != nil {
		return "", err
	}
	written, err := installed.AddTools(ctx)
	if err != nil {
		return "", err
	}
	if !written {
		return MCPKept, nil
	}
	return MCPAdded, nil
}
