package adapters

import (
	"fmt"
	"path/filepath"
	"strings"
	"unicode"

	"kangentic/schema"
)

// toolWiring gives the board's MCP server to a plain adapter's CLI. It has either part, or both.
type toolWiring struct {
	files func(argv []string) worktreeFiles
	args  func(Launch) ([]string, error)
}

// toolArgs fails with a warning: the session goes on without the tools.
func (p plain) toolArgs(launch Launch) (args []string, warning error) {
	if launch.Tools == nil {
		return nil, p.tools.withdraw(launch.Dir)
	}
	args, err := p.tools.wire(launch)
	if err != nil {
		return nil, schema.Errorf("%s is not given the board's tools: %w; %s sets them up for all its sessions",
			p.caps.DisplayName, err, schema.OpMCPInstall.Of(string(p.caps.Name)))
	}
	return args, nil
}

func (w toolWiring) wire(launch Launch) ([]string, error) {
	if w.files != nil {
		if err := w.files(launch.Tools).place(launch.Dir); err != nil {
			return nil, err
		}
	}
	if w.args == nil {
		return nil, nil
	}
	return w.args(launch)
}

// withdraw removes the files that an earlier session was given.
func (w toolWiring) withdraw(dir string) error {
	if w.files == nil {
		return nil
	}
	anyCommand := []string{""} // only the names of the files matter
	return w.files(anyCommand).withdraw(dir)
}

// Cursor CLI's --approve-mcps is no way to allow ours: it would also start any server that the repository names.
var cursorTools = toolWiring{args: func(launch Launch) ([]string, error) {
	plugin := filepath.Join(launch.StateDir, "cursor-plugin")
	if _, err := serverOf(launch.Tools).save(plugin); err != nil {
		return nil, err
	}
	manifest := map[string]string{"name": toolServer, "mcpServers": "./mcp.json"}
	if err := writeWiringJSON(filepath.Join(plugin, ".cursor-plugin", "plugin.json"), manifest); err != nil {
		return nil, err
	}
	return []string{"--plugin-dir", plugin}, nil
}}

var grokTools = toolWiring{
	files: func(argv []string) worktreeFiles {
		keys := strings.Join(tomlServer(argv), "\n")
		return worktreeFiles{".grok/config.toml": fmt.Appendf(nil, "[mcp_servers.%s]\n%s\n", toolServer, keys)}
	},
	args: func(Launch) ([]string, error) { return []string{"--allow", "MCPTool(" + toolServer + "__*)"}, nil },
}

// A plugin leaves .agents/mcp_config.json to the project.
var antigravityTools = toolWiring{files: func(argv []string) worktreeFiles {
	const plugin = ".agents/plugins/" + toolServer
	return worktreeFiles{
		plugin + "/plugin.json":     []byte(`{"name":"` + toolServer + `"}`),
		plugin + "/mcp_config.json": serverOf(argv).config(),
	}
}}

// Goose names a server after its program.
// It splits the line itself: it knows quotes, no escapes, and a leading NAME=value.
var gooseTools = toolWiring{args: func(launch Launch) ([]string, error) {
	var words []string
	for i, word := range launch.Tools {
		misreadProgram := i == 0 && strings.ContainsAny(word, "=:")
		if misreadProgram || strings.Contains(word, `"`) {
			return nil, fmt.Errorf("it would misread the path %q", word)
		}
		if strings.ContainsFunc(word, func(r rune) bool { return unicode.IsSpace(r) || r == '\'' }) {
			word = `"` + word + `"`
		}
		words = append(words, word)
	}
	return []string{"--with-extension", strings.Join(words, " ")}, nil
}}

// With --mcp-config-file, Kimi CLI would leave out the user's own servers.
var kimiTools = toolWiring{args: func(launch Launch) ([]string, error) {
	return []string{"--mcp-config", string(serverOf(launch.Tools).config())}, nil
}}

var droidTools = toolWiring{files: func(argv []string) worktreeFiles {
	server := serverOf(argv)
	server.Type = "stdio"
	return worktreeFiles{".factory/mcp.json": server.config()}
}}

var warpTools = toolWiring{args: func(launch Launch) ([]string, error) {
	path := filepath.Join(launch.StateDir, "mcp.json")
	return []string{"--mcp", path}, writeWiringJSON(path, serverOf(launch.Tools).named())
}}

const gooseToolsEntry = `extensions:
  kangentic:
    name: kangentic
    type: stdio
    cmd: kangentic
    args: [mcp]
    enabled: true`
