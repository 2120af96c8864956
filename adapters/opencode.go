package adapters

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"kangentic/schema"
)

type opencode struct{}

//go:embed opencode_plugin.js
var opencodePlugin []byte

const (
	opencodePluginName = "kangentic-opencode.js"
	opencodeConfigEnv  = "OPENCODE_CONFIG_CONTENT"
	opencodeLaunchEnv  = "KANGENTIC_OPENCODE"
)

// opencodeLaunch is what the plugin is told.
type opencodeLaunch struct {
	Hook     []string `json:"hook"`
	Tools    []string `json:"tools"`
	StateDir string   `json:"stateDir"`
	// Rules apply to the tools that the user's own rules do not cover.
	Rules  map[string]string `json:"rules"`
	Model  string            `json:"model"`
	Effort string            `json:"effort"`
	// Only lists the tools that may be called besides the board's; nil for all.
	Only []string `json:"only"`
}

func (opencode) Capabilities() Capabilities {
	plan := []string{"--agent", "plan"}
	build := []string{"--agent", "build"}
	return Capabilities{
		Name:        "opencode",
		DisplayName: "OpenCode",
		binary:      "opencode",
		homeDirs:    []string{".opencode/bin"},
		versionArgs: []string{"--version"},
		install:     "npm install -g opencode-ai",
		permissions: map[schema.PermissionMode][]string{
			schema.PermissionPlan:        plan,
			schema.PermissionDontAsk:     plan,
			schema.PermissionDefault:     build,
			schema.PermissionAcceptEdits: build,
			schema.PermissionAuto:        build,
			schema.PermissionBypass:      {"--agent", "build", "--auto"},
		},
		calls: map[schema.Access]oneShotCall{
			schema.AccessFull: {
				args: []string{"run", "--agent", "build"},
				env:  []string{`OPENCODE_PERMISSION={"bash":"deny","task":"deny"}`},
			},
		},
		accesses:   limitedAccesses(),
		Release:    "once",
		Hooks:      true,
		Resume:     true,
		model:      true,
		effort:     true,
		Tools:      ToolsAllowed,
		ToolsSetup: mcpAdd(toolServer, "--", "kangentic", "mcp"),
		History:    "opencode",
		account:    accountFolder{variable: "XDG_DATA_HOME", usual: ".local/share"},
		oneShot:    []string{"run", "--agent", "plan"},
		// The plan agent has a shell. Tools of MCP servers are named server_tool.
		oneShotEnv:       []string{`OPENCODE_PERMISSION={"bash":"deny","edit":"deny","task":"deny","*_*":"deny"}`},
		effortArgs:       []string{"--variant", "{{effort}}"},
		tested:           true,
		LostConversation: "Session not found",
		EnterDelay:       150 * time.Millisecond,
		ClearInput:       "\x0b\x15", // Ctrl-K, Ctrl-U; Ctrl-C would quit
		Shortcuts:        true,
		CommandMenu:      true,
		sessionEnv:       []string{opencodeLaunchEnv, "OPENCODE", "OPENCODE_PID"},
	}
}

// opencodeRules narrows OpenCode, whose agents run any command unasked.
func opencodeRules(mode schema.PermissionMode) map[string]string {
	switch cmp.Or(mode, schema.PermissionDefault) {
	case schema.PermissionBypass:
		return map[string]string{}
	case schema.PermissionDontAsk:
		return map[string]string{"bash": "deny"}
	case schema.PermissionDefault:
		return map[string]string{"bash": "ask", "edit": "ask"}
	default:
		return map[string]string{"bash": "ask"}
	}
}

func (o opencode) Prepare(launch Launch) (Command, error) {
	caps := o.Capabilities()
	args, err := permissionArgs(caps, launch)
	if err != nil {
		return Command{}, err
	}
	args = append(args, settingArgs(caps, launch.Model, "")...) // only `opencode run` has an option for effort
	if launch.Resume != "" {
		args = append(args, "--session", string(launch.Resume))
	}
	plugin := filepath.Join(launch.StateDir, opencodePluginName)
	if err := writeWiring(plugin, opencodePlugin); err != nil {
		return Command{}, fmt.Errorf("write OpenCode's plugin: %w", err)
	}
	config, err := withOpencodePlugin(os.Getenv(opencodeConfigEnv), plugin)
	if err != nil {
		return Command{}, fmt.Errorf("read %s: %w; correct or unset it", opencodeConfigEnv, err)
	}
	var only, env []string
	if launch.Access.Limited() {
		only = toolsUnder(launch.Access, []string{"read", "glob", "grep", "list", "invalid"}, "bash")
		env = []string{"OPENCODE_PURE=0"} // or the plugin, which holds the limit, might not be loaded
	}
	told, err := json.Marshal(opencodeLaunch{
		Hook:     launch.Hook,
		Tools:    launch.Tools,
		StateDir: launch.StateDir,
		Rules:    opencodeRules(launch.Permission),
		Model:    launch.Model,
		Effort:   launch.Effort,
		Only:     only,
	})
	if err != nil {
		return Command{}, err
	}
	env = append(env, opencodeConfigEnv+"="+string(config), opencodeLaunchEnv+"="+string(told))
	command := Command{Args: slices.Clone(args), Display: args, Env: env}
	return command.withPromptOption("--prompt", launch.Prompt), nil
}

// withOpencodePlugin adds the plugin to a configuration,
// in place of that of a session from which this one was started.
func withOpencodePlugin(inherited, plugin string) ([]byte, error) {
	var config jsonObject
	if err := decodeSettings([]byte(inherited), &config); err != nil {
		return nil, err
	}
	isOurs := func(entry json.RawMessage) bool { return strings.Contains(string(entry), opencodePluginName) }
	address := url.URL{Scheme: "file", Path: plugin}
	err := editMember(&config, "plugin", func(plugins *[]json.RawMessage) error {
		*plugins = slices.DeleteFunc(*plugins, isOurs)
		*plugins = append(*plugins, json.RawMessage(quoted(address.String())))
		return nil
	})
	if err != nil {
		return nil, err
	}
	return json.Marshal(config)
}

// ReadHook reads what the plugin sends.
func (opencode) ReadHook(payload io.Reader) (Event, error) { return readClaudeStyleHook(payload) }

func (opencode) ReadScreen(_ string, lines []string) Look {
	// A question takes the place of the input box. A menu floats over it, with "esc" alone in its corner.
	input := lastLineContaining(lines, "╹")
	menu := slices.ContainsFunc(lines, func(line string) bool { return strings.Contains(line+"  ", "        esc  ") })
	switch {
	case menu, input < 0 && showsHint(lines, 4, []string{"enter confirm", "esc dismiss", "esc cancel"}):
		return LookAsking
	case showsHint(lines, 2, []string{"esc interrupt", "esc again to interrupt"}):
		return LookBusy
	case input >= 0 && showsHint(lines[input:], 3, []string{"exit shell mode"}): // a message would run as a command
		return LookAsking
	case input >= 0, showsHint(lines, 2, []string{"ctrl+p commands"}):
		return LookResting
	}
	return LookUnknown
}

func lastLineContaining(lines []string, text string) int {
	for i, line := range slices.Backward(lines) {
		if strings.Contains(line, text) {
			return i
		}
	}
	return -1
}
