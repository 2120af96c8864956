package adapters

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"kangentic/schema"
)

type codex struct{}

const codexWritable = "workspace-write"

func (codex) Capabilities() Capabilities {
	mode := func(sandbox, approval string) []string {
		return []string{"--sandbox", sandbox, "--ask-for-approval", approval}
	}
	once := func(sandbox string) []string {
		return []string{"exec", "--sandbox", sandbox, "--skip-git-repo-check", "--ephemeral", "--color", "never"}
	}
	return Capabilities{
		Name:        "codex",
		DisplayName: "Codex",
		binary:      "codex",
		versionArgs: []string{"--version"},
		install:     "npm install -g @openai/codex",
		permissions: map[schema.PermissionMode][]string{
			schema.PermissionPlan:        mode("read-only", "on-request"),
			schema.PermissionDontAsk:     mode("read-only", "never"),
			schema.PermissionDefault:     mode(codexWritable, "on-request"),
			schema.PermissionAcceptEdits: mode(codexWritable, "never"),
			schema.PermissionAuto:        mode(codexWritable, "on-request"),
			schema.PermissionBypass:      {"--dangerously-bypass-approvals-and-sandbox"},
		},
		calls: map[schema.Access]oneShotCall{
			schema.AccessTest: {args: once("read-only")},
			schema.AccessFull: {args: once(codexWritable)},
		},
		accesses:      limitedAccesses(),
		Release:       claudeToolApproval,
		Hooks:         true,
		Resume:        true,
		model:         true,
		effort:        true,
		CapacityRetry: true,
		Tools:         ToolsAllowed,
		ToolsSetup:    mcpAdd(toolServer, "--", "kangentic", "mcp"),
		History:       "codex",
		account: accountFolder{
			variable: "CODEX_HOME", usual: ".codex", history: "sessions", also: []string{"CODEX_SQLITE_HOME"},
		},
		oneShot:          once("read-only"),
		effortArgs:       []string{"-c", `model_reasoning_effort="{{effort}}"`},
		tested:           true,
		LostConversation: "No saved session found",
		EnterDelay:       150 * time.Millisecond,
		ClearInput:       "\x0b\x15", // Ctrl-K, Ctrl-U; Ctrl-C would quit
		Shortcuts:        true,
		sessionEnv: []string{
			"CODEX_THREAD_ID", "CODEX_SESSION_ID", "CODEX_CI", "CODEX_SANDBOX", "CODEX_SANDBOX_NETWORK_DISABLED",
		},
	}
}

func (c codex) Prepare(launch Launch) (Command, error) {
	// Codex reads files only through its shell. So readonly keeps that, in a sandbox that it cannot ask to leave.
	if launch.Access == schema.AccessRead {
		if err := checkCodexRules(launch.Dir); err != nil {
			return Command{}, err
		}
		launch.Permission = schema.PermissionDontAsk
	}
	args, err := permissionArgs(c.Capabilities(), launch)
	if err != nil {
		return Command{}, err
	}
	// A daemon would outlive the session and run its commands out of our reach.
	wiring := []string{"--no-daemon", "-c", "check_for_update_on_startup=false"}
	if slices.Contains(args, codexWritable) {
		for _, dir := range launch.GitDirs {
			wiring = append(wiring, "--add-dir", dir)
		}
	}
	if dir := realPath(launch.Dir); !distrustedInCodex(dir) && !distrustedInCodex(launch.repositoryDir()) {
		wiring = append(wiring, "-c", fmt.Sprintf(`projects={%s={trust_level="trusted"}}`, quoted(dir)))
	}
	wiring = append(wiring, limitCodex(launch.Access, codexReports(launch.Hook)...)...)
	if launch.Tools != nil {
		keys := append(tomlServer(launch.Tools), `default_tools_approval_mode="approve"`)
		wiring = append(wiring, "-c", "mcp_servers."+toolServer+"={"+strings.Join(keys, ",")+"}")
	}

	if launch.Model != "" {
		args = append(args, "--model", launch.Model)
	}
	if launch.Effort != "" {
		args = append(args, "-c", "model_reasoning_effort="+quoted(launch.Effort))
	}
	if launch.Resume != "" {
		args = slices.Concat([]string{"resume", string(launch.Resume)}, args)
		wiring = append(wiring, "--cd", launch.Dir) // or it asks which folder to use, if that changed
	}
	return Command{Args: slices.Concat(args, wiring), Display: args}.withPrompt(launch.Prompt), nil
}

type codexHook struct {
	event, key string
	timeout    int // Codex's default, in seconds, which is part of the hash
	command    []string
	matcher    string
}

func codexReports(hook []string) []codexHook {
	return []codexHook{
		{event: "UserPromptSubmit", key: "user_prompt_submit", timeout: 600, command: hook},
		{event: "PermissionRequest", key: "permission_request", timeout: 600, command: hook},
		{event: "PostToolUse", key: "post_tool_use", timeout: 600, command: hook},
		{event: "Stop", key: "stop", timeout: 600, command: hook},
		{event: "Interrupt", key: "interrupt", timeout: 1, command: hook},
	}
}

// codexHookArgs defines our hooks and vouches for exactly those, with the hash
// that Codex would store after showing them for review.
func codexHookArgs(hooks ...codexHook) []string {
	var args, trusted []string
	for _, hook := range hooks {
		command := quoted(shellLine(hook.command))
		var matcher, hashedMatcher string
		if hook.matcher != "" {
			matcher = ",matcher=" + quoted(hook.matcher)
			hashedMatcher = `,"matcher":` + quoted(hook.matcher)
		}
		definition := fmt.Sprintf(`hooks.%s=[{hooks=[{type="command",command=%s}]%s}]`, hook.event, command, matcher)
		args = append(args, "-c", definition)
		hash := sha256.Sum256(fmt.Appendf(nil,
			`{"event_name":"%s","hooks":[{"async":false,"command":%s,"timeout":%d,"type":"command"}]%s}`,
			hook.key, command, hook.timeout, hashedMatcher))
		trusted = append(trusted,
			fmt.Sprintf(`"/<session-flags>/config.toml:%s:0:0"={trusted_hash="sha256:%x"}`, hook.key, hash))
	}
	return append(args, "-c", "hooks.state={"+strings.Join(trusted, ",")+"}")
}

// distrustedInCodex reports whether the user marked dir, or a folder above it,
// as untrusted. It reads the tables in the form that Codex writes them.
func distrustedInCodex(dir string) bool {
	folder := os.Getenv("CODEX_HOME")
	if folder == "" {
		home, _ := os.UserHomeDir()
		folder = filepath.Join(home, ".codex")
	}
	config, _ := os.ReadFile(filepath.Join(folder, "config.toml")) // no file, no distrust
	covers := false
	for line := range strings.Lines(string(config)) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "[") {
			project, ok := strings.CutPrefix(line, "[projects.")
			covers = ok && strings.HasPrefix(dir+"/", strings.Trim(project, `"']`)+"/")
		} else if covers && strings.HasPrefix(line, "trust_level") && strings.Contains(line, "untrusted") {
			return true
		}
	}
	return false
}

// quoted returns text as a string literal of both JSON and TOML.
func quoted(text string) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	return strings.TrimSuffix(out.String(), "\n")
}

func (codex) ReadHook(payload io.Reader) (Event, error) { return readClaudeStyleHook(payload) }

func (codex) ReadScreen(title string, lines []string) Look {
	// The input box has the same pointer as a menu, and a message in it can start with "1. ".
	i := lastLineStarting(lines, "›")
	numbered := i >= 0 && hasNumberedChoice(lines[i:i+1], "›")
	loaded := title != "" || strings.Contains(strings.Join(lines[i+1:], ""), " · ")
	switch {
	case strings.Contains(title, "Action Required"):
		return LookAsking
	case startsWithSpinner(title):
		return LookBusy
	case numbered && endsWithHint(lines, "enter ", "esc "),
		endsWithHint(lines, "enter to confirm", "enter to continue"):
		return LookAsking
	case i >= 0 && !numbered && loaded:
		// The input box is drawn at once; the title and the status line come when it has loaded.
		return LookResting
	}
	return LookUnknown
}
