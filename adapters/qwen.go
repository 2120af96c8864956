package adapters

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"kangentic/schema"
)

type qwen struct{}

var qwenRelay = relay{variable: "KANGENTIC_QWEN_HOOK", nested: "QWEN_CODE"}

func (qwen) Capabilities() Capabilities {
	mode := func(name string) []string { return []string{"--approval-mode", name} }
	return Capabilities{
		Name:        "qwen",
		DisplayName: "Qwen Code",
		binary:      "qwen",
		versionArgs: []string{"--version"},
		install:     "npm install -g @qwen-code/qwen-code",
		permissions: map[schema.PermissionMode][]string{
			schema.PermissionPlan:        mode("plan"),
			schema.PermissionDontAsk:     mode("plan"),
			schema.PermissionDefault:     mode("default"), // with no flag it starts in auto
			schema.PermissionAcceptEdits: mode("auto-edit"),
			schema.PermissionAuto:        mode("auto"),
			schema.PermissionBypass:      mode("yolo"),
		},
		calls:      map[schema.Access]oneShotCall{schema.AccessFull: {args: mode("auto-edit")}},
		accesses:   limitedAccesses(),
		Release:    claudeToolApproval,
		Hooks:      true,
		Resume:     true,
		model:      true,
		effort:     true,
		planExit:   true,
		Tools:      ToolsAllowed,
		ToolsSetup: mcpAdd("--scope", "user", toolServer, "kangentic", "mcp"),
		History:    "qwen",
		account: accountFolder{
			variable: "QWEN_HOME", usual: ".qwen", history: "projects", also: []string{"QWEN_RUNTIME_DIR"},
		},
		oneShot:          mode("plan"),
		tested:           true,
		LostConversation: "No saved session found",
		EnterDelay:       500 * time.Millisecond, // also keeps two Ctrl-Cs, which would quit, a second apart
		ClearInput:       "\x03",
		Shortcuts:        true,
		sessionEnv: []string{
			qwenRelay.variable, qwenRelay.nested, "QWEN_CODE_SESSION_ID", "QWEN_CODE_AGENT_ID", "QWEN_CODE_PROMPT_ID",
			"QWEN_CODE_PROJECT_DIR", "QWEN_CODE_CLI", "QWEN_CODE_MODEL",
			"QWEN_CODE_MODEL_IDENTITY", "QWEN_CODE_NO_RELAUNCH",
			"QWEN_CODE_LAUNCHER_PID", "QWEN_CODE_STARTUP_VERSION",
			"QWEN_CODE_MESSAGING_SOCKET", "QWEN_CODE_MESSAGING_TOKEN",
			"QWEN_CODE_MANAGED_NPM_ROOT", "QWEN_CODE_MANAGED_NPM_PIN", "QWEN_CODE_PRIVATE_RELAUNCH_ENV_PROVENANCE",
		},
	}
}

// A qwenLayer is a file of Qwen Code's that a variable replaces with the session's own copy.
type qwenLayer struct{ variable, copyName, usual string }

// original passes over the copy of another session, from which this one may have been started.
func (l qwenLayer) original() string {
	if path := os.Getenv(l.variable); path != "" && filepath.Base(path) != l.copyName {
		return path
	}
	return l.usual
}

func (q qwen) Prepare(launch Launch) (Command, error) {
	caps := q.Capabilities()
	args, err := permissionArgs(caps, launch)
	if err != nil {
		return Command{}, err
	}
	args = append(args, settingArgs(caps, launch.Model, launch.Effort)...)
	if launch.Access.Limited() {
		args = append(args, qwenLimit(launch.Access)...)
	}
	if launch.Resume != "" {
		args = append(args, "--resume", string(launch.Resume))
	}
	defaults, err := writeQwenDefaults(launch)
	if err != nil {
		return Command{}, fmt.Errorf("write Qwen Code's hooks: %w", err)
	}
	command := Command{Args: slices.Clone(args), Display: args, Env: []string{qwenRelay.env(launch.Hook), defaults}}
	if trust, err := writeQwenTrust(launch); err != nil {
		command.Warning = fmt.Errorf("trust %q in Qwen Code: %w", launch.Dir, err)
	} else {
		command.Env = append(command.Env, trust)
	}
	if launch.Tools != nil {
		server := serverOf(launch.Tools)
		server.Trust = true
		servers, err := server.save(launch.StateDir)
		if err != nil {
			return Command{}, err
		}
		command.Args = append(command.Args, "--mcp-config", servers)
	}
	return command.withPromptOption("--prompt-interactive", launch.Prompt), nil
}

// qwenLimit needs both lists: the user's settings can add to the first, and some tools are outside it.
func qwenLimit(access schema.Access) []string {
	kept := toolsUnder(access, []string{"read_file", "list_directory", "glob", "grep_search"}, "run_shell_command")
	removed := toolsBeyond(access, []string{
		"write_file", "edit", "notebook_edit", "artifact", "agent", "skill",
		"workflow", "enter_worktree", "exit_worktree",
	}, "run_shell_command", "monitor")
	return []string{
		"--core-tools=" + strings.Join(kept, ","),
		"--exclude-tools=" + strings.Join(removed, ","),
		"--allowed-mcp-server-names=" + toolServer,
	}
}

// writeQwenDefaults adds to the machine's defaults, the one layer of settings that a run can be given.
func writeQwenDefaults(launch Launch) (env string, err error) {
	folder := "/etc/qwen-code"
	if system := os.Getenv("QWEN_CODE_SYSTEM_SETTINGS_PATH"); system != "" {
		folder = filepath.Dir(system)
	} else if runtime.GOOS == "darwin" {
		folder = "/Library/Application Support/QwenCode"
	}
	layer := qwenLayer{
		variable: "QWEN_CODE_SYSTEM_DEFAULTS_PATH",
		copyName: "kangentic-qwen-defaults.json",
		usual:    filepath.Join(folder, "system-defaults.json"),
	}
	var settings jsonObject
	if err := readSettings(layer.original(), &settings); err != nil {
		return "", err
	}
	group, err := qwenRelay.write(launch.StateDir)
	if err != nil {
		return "", err
	}
	if err := addQwenHooks(&settings, group); err != nil {
		return "", fmt.Errorf("read %s: %w", layer.original(), err)
	}
	if launch.Effort != "" {
		if err := setQwenEffort(&settings, launch.Effort); err != nil {
			return "", fmt.Errorf("read %s: %w", layer.original(), err)
		}
	}
	path := filepath.Join(launch.StateDir, layer.copyName)
	return layer.variable + "=" + path, writeWiringJSON(path, settings)
}

func addQwenHooks(settings *jsonObject, group json.RawMessage) error {
	events := []string{"SessionStart", "UserPromptSubmit", "PermissionRequest", "PostToolUse", "Stop", "StopFailure"}
	return editMember(settings, "hooks", func(hooks *jsonObject) error {
		for _, event := range events {
			err := editMember(hooks, event, func(groups *[]json.RawMessage) error {
				*groups = append(*groups, group)
				return nil
			})
			if err != nil {
				return err
			}
		}
		return nil
	})
}

func setQwenEffort(settings *jsonObject, effort string) error {
	return editMember(settings, "model", func(model *jsonObject) error {
		return editMember(model, "reasoningEffort", func(value *string) error {
			*value = effort
			return nil
		})
	})
}

// writeQwenTrust matters only to a user who has turned folder trust on.
func writeQwenTrust(launch Launch) (env string, err error) {
	layer := qwenLayer{
		variable: "QWEN_CODE_TRUSTED_FOLDERS_PATH",
		copyName: "kangentic-qwen-trust.json",
		usual:    homePath("QWEN_HOME", ".qwen", "trustedFolders.json"),
	}
	var rules folderRules
	if err := readSettings(layer.original(), &rules); err != nil {
		return "", err
	}
	if rules == nil {
		rules = folderRules{}
	}
	if !rules.refuse(launch) {
		rules[realPath(launch.Dir)] = "TRUST_FOLDER"
	} else if !rules.distrust(launch.Dir) {
		rules[realPath(launch.Dir)] = "DO_NOT_TRUST" // Qwen Code does not look at the repository's rule
	}
	path := filepath.Join(launch.StateDir, layer.copyName)
	return layer.variable + "=" + path, writeWiringJSON(path, rules)
}

type qwenHook struct {
	hookPayload
	Prompt string                               `json:"prompt"`
	Result struct{ LLMContent json.RawMessage } `json:"tool_response"`
}

func (qwen) ReadHook(payload io.Reader) (Event, error) {
	hook, err := decodeHook[qwenHook](payload)
	if err != nil {
		return Event{}, err
	}
	switch {
	case hook.Event == "PermissionRequest":
		event := askingFor(hook.Tool)
		event.Command = hook.commandOf("run_shell_command")
		event.Prompt = hook.prompt()
		event.Call = callOf(event.Prompt)
		return event, nil
	case hook.Subagent != "":
		return Event{}, nil // a subagent's turns are not the session's
	case hook.Event == "SessionStart":
		return Event{Kind: EventStarted}, nil
	case hook.Event == "UserPromptSubmit" && hook.Prompt != "": // it also fires, empty, after each tool
		return hook.inConversation(Event{Kind: EventSubmitted}), nil
	case hook.Event == "PostToolUse":
		return afterTool(hook.Tool, hook.Result.LLMContent, "User approved", modeNamed(string(hook.Permission))), nil
	case hook.Event == "Stop":
		return hook.inConversation(Event{Kind: EventAnswered, Text: hook.Reply}), nil
	case hook.Event == "StopFailure":
		return hook.stopFailure(), nil
	}
	return Event{}, nil
}

// ReadScreen needs the text because menus keep the title of rest, and a user can turn the title off.
func (qwen) ReadScreen(title string, lines []string) Look {
	// Only the input box starts at the margin, under a rule. A dialog takes its place.
	i := max(lastLineStarting(lines, ">"), lastLineStarting(lines, "*"), lastLineStarting(lines, "!"))
	input := isUnderRule(lines, i)
	shellMode := input && lines[i][0] == '!' // a message would run as a command
	dialog := hasNumberedChoice(lines, "›") || showsHint(lines, 4, []string{"esc to close", "enter to select", "(esc)"})
	switch {
	case strings.HasPrefix(title, "✳"), shellMode, dialog && !input:
		return LookAsking
	case startsWithSpinner(title), input && showsHint(lines[:i-1], 2, []string{"esc to cancel)"}):
		return LookBusy
	case input:
		return LookResting
	}
	return LookUnknown
}
