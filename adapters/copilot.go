package adapters

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"kangentic/schema"
)

type copilot struct{}

const (
	// copilotTimeout bounds the waits for Copilot CLI to write its history and to release its lock.
	copilotTimeout = 10 * time.Second
	copilotPoll    = 20 * time.Millisecond
)

func (copilot) Capabilities() Capabilities {
	return Capabilities{
		Name:        "copilot",
		DisplayName: "Copilot CLI",
		binary:      "copilot",
		versionArgs: []string{"--version"},
		// Amazon's tool for containers has the same name.
		versionPattern: `GitHub Copilot CLI (\d+(?:\.\d+)+)`,
		install:        "npm install -g @github/copilot",
		// With no mode, a resumed conversation keeps the one it had.
		permissions: map[schema.PermissionMode][]string{
			schema.PermissionPlan:        {"--mode", "plan"},
			schema.PermissionDontAsk:     {"--mode", "plan", "--no-ask-user"},
			schema.PermissionDefault:     {"--mode", "interactive"},
			schema.PermissionAcceptEdits: {"--mode", "interactive", "--allow-tool=write"},
			schema.PermissionAuto:        {"--mode", "interactive", "--allow-tool=write"},
			schema.PermissionBypass:      {"--mode", "interactive", "--yolo"},
		},
		calls: map[schema.Access]oneShotCall{
			schema.AccessFull: {args: []string{"--silent", "--allow-tool=write"}},
		},
		accesses:         limitedAccesses(),
		Hooks:            true,
		Resume:           true,
		model:            true,
		effort:           true,
		planExit:         true,
		Tools:            ToolsAllowed,
		ToolsSetup:       mcpAdd(toolServer, "--", "kangentic", "mcp"),
		History:          "copilot",
		account:          accountFolder{variable: "COPILOT_HOME", usual: ".copilot", history: "session-state"},
		oneShot:          []string{"--silent", "--available-tools=view,grep,glob"},
		effortArgs:       []string{"--reasoning-effort", "{{effort}}"},
		tested:           true,
		LostConversation: "No session, task, or name matched",
		EnterDelay:       150 * time.Millisecond,
		ClearInput:       "\x0b\x15", // Ctrl-K, Ctrl-U; Ctrl-C twice would quit
		Shortcuts:        true,
		TextMark:         "\u200b", // it trims a space, and runs what follows "!"
		sessionEnv: []string{
			"COPILOT_CLI", "COPILOT_AGENT_SESSION_ID", "COPILOT_LOADER_PID",
			"COPILOT_CLI_BINARY_VERSION", "COPILOT_CLI_RESOLVED_DIST_DIR",
		},
	}
}

func (c copilot) Prepare(launch Launch) (Command, error) {
	caps := c.Capabilities()
	args, err := permissionArgs(caps, launch)
	if err != nil {
		return Command{}, err
	}
	args = append(args, settingArgs(caps, launch.Model, launch.Effort)...)
	if launch.Access.Limited() {
		reading := []string{"view", "grep", "rg", "glob", toolServer}
		tools := toolsUnder(launch.Access, reading, "bash", "read_bash", "list_bash", "stop_bash")
		args = append(args, "--available-tools="+strings.Join(tools, ","))
	}
	if launch.Resume != "" {
		args = append(args, "--resume="+string(launch.Resume))
	}
	plugin := filepath.Join(launch.StateDir, "copilot-plugin")
	if err := writeCopilotPlugin(plugin, launch.Hook); err != nil {
		return Command{}, fmt.Errorf("write Copilot CLI's hooks: %w", err)
	}
	command := Command{Args: slices.Concat(args, []string{"--plugin-dir", plugin}), Display: args}
	if launch.Tools != nil {
		server := serverOf(launch.Tools)
		server.Type = "local"
		server.Tools = []string{"*"}
		servers, err := server.save(launch.StateDir)
		if err != nil {
			return Command{}, err
		}
		command.Args = append(command.Args, "--additional-mcp-config", "@"+servers, "--allow-tool="+toolServer)
	}
	config := copilotPath("config.json")
	if err := addCopilotTrust(config, realPath(launch.Dir)); err != nil {
		// Without trust it asks, and the session shows as waiting.
		command.Warning = fmt.Errorf("trust %q in %s: %w", launch.Dir, config, err)
	}
	if strings.HasPrefix(strings.TrimSpace(launch.Prompt), "!") {
		launch.Prompt = caps.TextMark + launch.Prompt
	}
	return command.withPromptOption("--interactive", launch.Prompt), nil
}

func copilotPath(names ...string) string { return homePath("COPILOT_HOME", ".copilot", names...) }

func writeCopilotPlugin(dir string, hook []string) error {
	type handler struct {
		Type string `json:"type"`
		Bash string `json:"bash"`
	}
	file := struct {
		Version int                  `json:"version"`
		Hooks   map[string][]handler `json:"hooks"`
	}{Version: 1, Hooks: map[string][]handler{}}
	events := []string{"userPromptSubmitted", "preToolUse", "notification", "postToolUse", "agentStop", "errorOccurred"}
	for _, event := range events {
		ending := "|| true" // a hook that fails before a tool would refuse the tool
		if event == "errorOccurred" {
			ending = ">/dev/null 2>&1 &" // what comes of the error is decided once the hook has returned
		}
		// A payload does not name its event.
		script := fmt.Sprintf(`data=$(cat); printf '{"event":"%s","data":%%s}' "$data" | %s %s`,
			event, shellLine(hook), ending)
		file.Hooks[event] = []handler{{Type: "command", Bash: script}}
	}
	if err := writeWiringJSON(filepath.Join(dir, "hooks.json"), file); err != nil {
		return err
	}
	manifest := map[string]string{"name": "kangentic", "version": "1.0.0", "hooks": "hooks.json"}
	return writeWiringJSON(filepath.Join(dir, "plugin.json"), manifest)
}

// ReadScreen goes by the last line, which lists a dialog's keys or has a spinner. The title never shows the state.
func (copilot) ReadScreen(_ string, lines []string) Look {
	input := isUnderRule(lines, lastLineStarting(lines, "❯"))
	dialogKeys := []string{"esc to ", "esc cancel", "enter to ", "shell mode"}
	dialog := hasNumberedChoice(lines, "❯") || showsHint(lines, 3, dialogKeys)
	spinning := len(lines) > 0 && strings.IndexAny(strings.TrimSpace(lines[len(lines)-1]), "●◉◎○") == 0
	switch {
	case dialog && !input:
		return LookAsking
	case spinning && endsWithHint(lines, " esc "):
		return LookBusy
	case input && !spinning:
		return LookResting
	}
	return LookUnknown
}
