package adapters

import (
	"encoding/json"
	"fmt"
	"path/filepath"
)

// toolServer is the name under which every CLI knows the board's MCP server.
const toolServer = "kangentic"

// ToolAccess says how far a CLI takes the board's MCP server for one session.
type ToolAccess int

// With ToolsNone, a session of the CLI cannot be given the server.
const (
	ToolsNone    ToolAccess = iota
	ToolsAsked              // the CLI's own rules decide whether a call needs a person
	ToolsAllowed            // no call needs one
)

// stdioServer is a server's entry in the form that most CLIs read.
type stdioServer struct {
	Type    string   `json:"type,omitempty"`
	Command string   `json:"command"`
	Args    []string `json:"args"`
	Trust   bool     `json:"trust,omitempty"` // Qwen Code's
	Tools   []string `json:"tools,omitempty"` // Copilot CLI's
}

func serverOf(argv []string) stdioServer { return stdioServer{Command: argv[0], Args: argv[1:]} }

func (s stdioServer) named() map[string]stdioServer { return map[string]stdioServer{toolServer: s} }

// config is a whole configuration, with this server alone.
func (s stdioServer) config() []byte {
	data, _ := json.Marshal(map[string]map[string]stdioServer{"mcpServers": s.named()}) // strings always encode
	return data
}

// save writes the configuration into a session's folder.
func (s stdioServer) save(dir string) (path string, err error) {
	path = filepath.Join(dir, "mcp.json")
	if err := writeWiring(path, s.config()); err != nil {
		return "", fmt.Errorf("write the entry of the board's MCP server: %w", err)
	}
	return path, nil
}

// tomlServer is a server's keys, each ready to stand in a table.
func tomlServer(argv []string) []string {
	args, _ := json.Marshal(argv[1:]) // a list of strings is the same in JSON and TOML
	return []string{"command=" + quoted(argv[0]), "args=" + string(args)}
}
