package adapters

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"kangentic/schema"
)

// ToolsEntry is `kangentic mcp` in the form that most MCP clients read.
const ToolsEntry = `{
  "mcpServers": {
    "kangentic": {
      "command": "kangentic",
      "args": ["mcp"]
    }
  }
}`

// setupTimeout ends a CLI that waits for something other than its closed input, such as a sign-in.
const setupTimeout = 2 * time.Minute

// ToolsSetup is how a person gives a CLI `kangentic mcp`, for the sessions that they start themselves.
// It has either Add, or File and Entry. The zero value is for a CLI that takes no MCP server.
type ToolsSetup struct {
	// Add holds the arguments with which the CLI adds the server for the user.
	Add []string
	// File is where Entry goes.
	File, Entry string
}

// mcpAdd is the setup of a CLI that has `mcp add`.
func mcpAdd(args ...string) ToolsSetup {
	return ToolsSetup{Add: append([]string{"mcp", "add"}, args...)}
}

// AddToolsCommand is ToolsSetup.Add as a person would type it. Only a space there needs quotes.
func (c Capabilities) AddToolsCommand() string {
	line := c.binary
	for _, arg := range c.ToolsSetup.Add {
		if strings.Contains(arg, " ") {
			arg = shellLine([]string{arg})
		}
		line += " " + arg
	}
	return line
}

// AddTools has the CLI add `kangentic mcp` to the user's settings.
// It reports false if the CLI kept an entry that it had.
func (i Installation) AddTools(ctx context.Context) (written bool, err error) {
	adapter, err := i.Adapter()
	if err != nil {
		return false, err
	}
	args := adapter.Capabilities().ToolsSetup.Add
	if args == nil {
		return false, fmt.Errorf("%s has no command that adds an MCP server", i.DisplayName)
	}
	// In an empty folder it neither loads nor edits a project's settings.
	scratch, err := os.MkdirTemp("", "kangentic-mcp-")
	if err != nil {
		return false, fmt.Errorf("run %s: %w", i.DisplayName, err)
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	ctx, cancel := context.WithTimeout(ctx, setupTimeout)
	defer cancel()
	var output tail
	cmd := exec.CommandContext(ctx, i.Path, args...)
	cmd.Dir = scratch
	cmd.Env = OutsideSession()
	cmd.Stdout = &output
	cmd.Stderr = &output
	cmd.WaitDelay = time.Second

	err = runGroup(cmd)
	if succeeded(err) {
		return true, nil
	}
	if bytes.Contains(output.data, []byte("already exists")) { // no CLI has an exit code for that
		return false, nil
	}
	return false, schema.Errorf("%s did not add the server (%w%s); %s gives the command to run yourself",
		i.DisplayName, err, lastLine(output.data), schema.OpMCPInstall.Of(string(i.Name)).With("print", ""))
}
