package adapters

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"

	"kangentic/schema"
)

const (
	claudeApproval = `{"hookSpecificOutput":{"hookEventName":"PermissionRequest",` +
		`"decision":{"behavior":"allow","updatedInput":{}}}}`
	claudeToolApproval = `{"hookSpecificOutput":{"hookEventName":"PermissionRequest","decision":{"behavior":"allow"}}}`
)

type claudeSettings struct {
	StatusLine  claudeCommand                `json:"statusLine"`
	Hooks       map[string][]claudeHookGroup `json:"hooks"`
	Permissions struct {
		Allow []string `json:"allow"`
	} `json:"permissions,omitzero"`
}

type claudeHookGroup struct {
	Matcher string          `json:"matcher,omitempty"`
	Hooks   []claudeCommand `json:"hooks"`
}

type claudeCommand struct {
	Type    string `json:"type"`
	Command string `json:"command"`
	// These are a status line's.
	Padding         json.RawMessage `json:"padding,omitempty"`
	RefreshInterval json.RawMessage `json:"refreshInterval,omitempty"`
}

func claudeHook(matcher string, argv ...string) claudeHookGroup {
	return claudeHookGroup{Matcher: matcher, Hooks: []claudeCommand{{Type: "command", Command: shellLine(argv)}}}
}

// writeClaudeSettings writes a layer that Claude Code adds to the user's own settings.
func writeClaudeSettings(path string, launch Launch) error {
	settings := claudeSettings{StatusLine: claudeStatusLine(launch), Hooks: map[string][]claudeHookGroup{}}
	for _, event := range []string{
		"SessionStart", "UserPromptSubmit", "PostToolUse", "Notification", "Stop", "StopFailure",
	} {
		settings.Hooks[event] = []claudeHookGroup{claudeHook("", launch.Hook...)}
	}
	if launch.Tools != nil {
		settings.Permissions.Allow = []string{"mcp__" + toolServer}
	}
	settings.Hooks["PermissionRequest"] = claudePermissionHooks(launch)
	data, err := json.Marshal(settings)
	if err != nil {
		return err
	}
	return atomic.WriteFile(path, bytes.NewReader(data))
}

// claudePermissionHooks answers the requests that need no person, and reports the others.
func claudePermissionHooks(launch Launch) []claudeHookGroup {
	var groups []claudeHookGroup
	others := "" // a pattern for the tools that no group approves
	approve := func(pattern, answer string) {
		groups = append(groups, claudeHook("^"+pattern, "echo", answer))
		others += "(?!" + pattern + ")"
	}
	if launch.ApprovePlans {
		approve(planExitTool+"$", claudeApproval)
	}
	// Plan mode asks about a tool that changes something, whatever the rules allow.
	if launch.Tools != nil && launch.Permission == schema.PermissionPlan {
		approve("mcp__"+toolServer+"__.*", claudeToolApproval)
	}
	if others != "" {
		others = "^" + others
	}
	return append(groups, claudeHook(others, launch.Hook...))
}

// claudeStatusLine gives the hook the status line's input, where alone the cost and the context
// window are. There is only one status line, so it goes on to run the one that it replaces.
func claudeStatusLine(launch Launch) claudeCommand {
	line := ownClaudeStatusLine(launch.Dir)
	command := shellLine(launch.Hook)
	if line.Command != "" {
		const pipeInput = `printf '%s\n' "$input" | `
		report := pipeInput + command + " >/dev/null 2>&1"
		show := pipeInput + "(\n" + line.Command + "\n)"
		command = "input=$(cat); " + report + "; " + show
	}
	line.Type = "command"
	line.Command = command
	return line
}

func ownClaudeStatusLine(dir string) claudeCommand {
	user := os.Getenv("CLAUDE_CONFIG_DIR")
	if home, err := os.UserHomeDir(); user == "" && err == nil {
		user = filepath.Join(home, ".claude")
	}
	layers := []string{
		filepath.Join(dir, ".claude", "settings.local.json"),
		filepath.Join(dir, ".claude", "settings.json"),
		filepath.Join(user, "settings.json"),
	}
	for _, path := range layers {
		var settings struct{ StatusLine claudeCommand }
		if readJSON(path, &settings) && settings.StatusLine.Command != "" {
			return settings.StatusLine
		}
	}
	return claudeCommand{}
}
