package adapters

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"kangentic/schema"
)

type gemini struct{}

const geminiTrustEnv = "GEMINI_CLI_TRUST_WORKSPACE"

// No mode is enough for a one-shot call: with no terminal, the agent can enter
// plan mode, approve its own plan, and is then allowed everything.
const geminiReadOnly = `[[rule]]
toolName = "*"
decision = "deny"
priority = 998

[[rule]]
toolName = ["read_file", "list_directory", "glob", "grep_search"]
decision = "allow"
priority = 999
`

// Gemini CLI can strip a hook's environment, but keeps names with its own prefix.
var geminiRelay = relay{variable: "GEMINI_CLI_KANGENTIC_HOOK", nested: "GEMINI_CLI"}

func (gemini) Capabilities() Capabilities {
	mode := func(name string) []string { return []string{"--approval-mode", name} }
	return Capabilities{
		Name:        "gemini",
		DisplayName: "Gemini CLI",
		binary:      "gemini",
		versionArgs: []string{"--version"},
		install:     "npm install -g @google/gemini-cli",
		permissions: map[schema.PermissionMode][]string{
			schema.PermissionPlan:        mode("plan"),
			schema.PermissionDontAsk:     mode("plan"),
			schema.PermissionDefault:     mode("default"),
			schema.PermissionAcceptEdits: mode("auto_edit"),
			schema.PermissionAuto:        mode("auto_edit"),
			schema.PermissionBypass:      mode("yolo"),
		},
		calls: map[schema.Access]oneShotCall{
			schema.AccessFull: {
				args: []string{"--skip-trust", "--approval-mode", "auto_edit", "--policy={{no-plans.toml}}"},
			},
		},
		accesses:   limitedAccesses(),
		Hooks:      true,
		Resume:     true,
		model:      true,
		planExit:   true,
		Tools:      ToolsAllowed,
		ToolsSetup: mcpAdd("--scope", "user", toolServer, "kangentic", "mcp"),
		History:    "gemini",
		account:    accountFolder{variable: "GEMINI_CLI_HOME", history: ".gemini"},
		oneShot:    []string{"--skip-trust", "--approval-mode", "default", "--policy", "{{read-only.toml}}"},
		oneShotFiles: map[string]string{
			"read-only.toml": geminiReadOnly,
			"no-plans.toml":  geminiDenial("enter_plan_mode", planTool),
		},
		tested:           true,
		LostConversation: "Error resuming session",
		EnterDelay:       500 * time.Millisecond,
		ClearInput:       "\x0b\x15", // Ctrl-K, Ctrl-U; Ctrl-C twice would quit
		Shortcuts:        true,
		sessionEnv: []string{
			geminiRelay.variable, geminiRelay.nested, geminiToolsEnv, "GEMINI_CLI_IN_SHELL", "GEMINI_CLI_NO_RELAUNCH",
		},
	}
}

func (g gemini) Prepare(launch Launch) (Command, error) {
	caps := g.Capabilities()
	args, err := permissionArgs(caps, launch)
	if err != nil {
		return Command{}, err
	}
	args = append(args, settingArgs(caps, launch.Model, launch.Effort)...)
	if launch.Resume != "" {
		args = append(args, "--resume", string(launch.Resume))
	}
	if err := writeGeminiExtension(geminiPath("extensions", "kangentic")); err != nil {
		return Command{}, fmt.Errorf("write Gemini CLI's hooks: %w", err)
	}
	command := Command{Args: slices.Clone(args), Display: args, Env: []string{geminiRelay.env(launch.Hook)}}

	var rules folderRules
	rulesFile := cmp.Or(os.Getenv("GEMINI_CLI_TRUSTED_FOLDERS_PATH"), geminiPath("trustedFolders.json"))
	command.Warning = readSettings(rulesFile, &rules)
	trusted := command.Warning == nil && !rules.refuse(launch) && os.Getenv(geminiTrustEnv) != "false"
	// Set either way: a session that another one started would inherit its trust.
	command.Env = append(command.Env, geminiTrustEnv+"="+strconv.FormatBool(trusted))
	if launch.Tools != nil {
		if err := addGeminiTools(&command, launch, trusted); err != nil {
			return Command{}, err
		}
	}
	if launch.Access.Limited() {
		if err := limitGemini(&command, launch, trusted); err != nil {
			return Command{}, fmt.Errorf("hold Gemini CLI to permission_profile %s: %w", launch.Access, err)
		}
	}
	return command.withPromptOption("--prompt-interactive", launch.Prompt), nil
}

func geminiPath(names ...string) string {
	return homePath("GEMINI_CLI_HOME", "", append([]string{".gemini"}, names...)...)
}

// writeGeminiExtension installs hooks in the one place that is neither the repository nor the user's settings.
func writeGeminiExtension(dir string) error {
	group, err := geminiRelay.write(dir)
	if err != nil {
		return err
	}
	hooks := map[string][]json.RawMessage{}
	for _, event := range []string{"SessionStart", "BeforeAgent", "Notification", "AfterTool", "AfterAgent"} {
		hooks[event] = []json.RawMessage{group}
	}
	file := map[string]map[string][]json.RawMessage{"hooks": hooks}
	if err := writeWiringJSON(filepath.Join(dir, "hooks", "hooks.json"), file); err != nil {
		return err
	}
	return writeWiringJSON(filepath.Join(dir, "gemini-extension.json"), map[string]string{
		"name":        "kangentic",
		"version":     "1.0.0",
		"description": "Reports the state of sessions that kangentic starts. It does nothing in others.",
	})
}

type geminiHook struct {
	hookPayload
	WholeTurn string                               `json:"prompt_response"`
	Result    struct{ LLMContent json.RawMessage } `json:"tool_response"`
	Details   struct{ Type string }                `json:"details"`
}

func (gemini) ReadHook(payload io.Reader) (Event, error) {
	hook, err := decodeHook[geminiHook](payload)
	if err != nil {
		return Event{}, err
	}
	switch {
	case hook.Event == "SessionStart":
		return Event{Kind: EventStarted}, nil // after a resume, its history file is not the one that lasts
	case hook.Event == "BeforeAgent":
		return hook.inConversation(Event{Kind: EventSubmitted}), nil
	case hook.Event == "Notification" && hook.Notification == "ToolPermission":
		tools := map[string]string{
			"exec":     "the shell",
			"edit":     "the editor",
			"ask_user": "ask_user",
			planTool:   planTool,
		}
		return askingFor(tools[hook.Details.Type]), nil
	case hook.Event == "AfterTool":
		switching, _, _ := strings.Cut(string(hook.Result.LLMContent), `\n`) // a path follows
		return afterTool(hook.Tool, hook.Result.LLMContent, "Plan approved", modeNamed(switching)), nil
	case hook.Event == "AfterAgent":
		return hook.inConversation(hook.outcome()), nil
	}
	return Event{}, nil
}

// outcome needs the history: the hook fires for a failed turn too, and its text joins all that the turn said.
func (hook geminiHook) outcome() Event {
	type message struct {
		Type      string
		Content   json.RawMessage
		ToolCalls []struct{}
	}
	for last := range lastRecords[message](hook.HistoryFile) {
		var text string
		isText := json.Unmarshal(last.Content, &text) == nil
		switch {
		case last.Type == "error":
			return failedTurn(text)
		case last.Type == "user", len(last.ToolCalls) > 0:
			return failedTurn("")
		case last.Type == "gemini" && isText:
			return Event{Kind: EventAnswered, Text: text}
		case last.Type == "gemini":
			return Event{Kind: EventAnswered, Text: hook.WholeTurn}
		}
	}
	if hook.WholeTurn == "[no response text]" {
		return failedTurn("")
	}
	return Event{Kind: EventAnswered, Text: hook.WholeTurn}
}

// ReadScreen needs the text because menus keep the title of rest, and a user can turn the title off.
func (gemini) ReadScreen(title string, lines []string) Look {
	// A dialog is a frame that takes the place of the input box. Earlier messages have the input's pointer too.
	frame := lastLineStarting(lines, "╰")
	input := max(lastLineStarting(lines, " > "), lastLineStarting(lines, " * "))
	shell := lastLineStarting(lines, " ! ")
	rule := lastLineStarting(lines, "─")
	status := lines[:max(0, rule)]
	composer := input > rule && rule > frame
	framedDialog := false
	if frame > input {
		hasChoices := hasNumberedChoice(lines[input+1:], "●")
		framedDialog = hasChoices || showsHint(lines[:frame], 4, []string{"esc to ", "(esc)"})
	}
	shellMode := shell > max(frame, input) // a message would run as a command
	switch {
	case strings.HasPrefix(title, "✋") && !composer: // that title can outlast a refused tool
		return LookAsking
	case strings.HasPrefix(title, "✦"), strings.HasPrefix(title, "⏲"):
		return LookBusy
	case framedDialog, shellMode:
		return LookAsking
	case showsHint(status, 1, []string{"esc to cancel"}):
		return LookBusy
	case composer && onlyWarnings(status):
		// The box is drawn first, and a message typed now would race the resumed history.
		return LookUnknown
	case input > frame && !showsHint(status, 2, []string{"resuming session"}):
		return LookResting
	}
	return LookUnknown
}

// onlyWarnings reports whether lines hold neither the banner nor a message.
// Hints are set far in, like a warning's later lines.
func onlyWarnings(lines []string) bool {
	return !slices.ContainsFunc(lines, func(line string) bool {
		return line != "" && !strings.HasPrefix(line, "⚠") && !strings.HasPrefix(line, "   ")
	})
}
