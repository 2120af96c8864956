package adapters

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"kangentic/schema"
)

type claude struct{}

func (claude) Capabilities() Capabilities {
	once := func(mode string) []string {
		return []string{"--print", "--no-session-persistence", "--permission-mode", mode}
	}
	return Capabilities{
		Name:        "claude",
		DisplayName: "Claude Code",
		binary:      "claude",
		homeDirs:    []string{".claude/local"},
		versionArgs: []string{"--version"},
		install:     "npm install -g @anthropic-ai/claude-code",
		permissions: map[schema.PermissionMode][]string{
			schema.PermissionPlan:        {"--permission-mode", "plan"},
			schema.PermissionDontAsk:     {"--permission-mode", "dontAsk"},
			schema.PermissionDefault:     {"--permission-mode", "default"}, // with no flag it starts in auto
			schema.PermissionAcceptEdits: {"--permission-mode", "acceptEdits"},
			schema.PermissionAuto:        {"--permission-mode", "auto"},
			schema.PermissionBypass:      {"--dangerously-skip-permissions"},
		},
		calls: map[schema.Access]oneShotCall{
			schema.AccessTest: {args: slices.Concat(once("dontAsk"), claudeLimit(schema.AccessTest))},
			schema.AccessFull: {args: once("acceptEdits")},
		},
		accesses:     limitedAccesses(),
		Release:      claudeToolApproval,
		Hooks:        true,
		Resume:       true,
		model:        true,
		effort:       true,
		MidTurn:      true,
		planExit:     true,
		planApproval: true,
		Tools:        ToolsAllowed,
		ToolsSetup:   mcpAdd("--scope", "user", toolServer, "--", "kangentic", "mcp"),
		History:      "claude",
		account:      accountFolder{variable: "CLAUDE_CONFIG_DIR", usual: ".claude", history: "projects"},
		oneShot: []string{
			"--print", "--tools", "Read,Grep,Glob", "--strict-mcp-config",
			"--no-session-persistence", "--permission-mode", "dontAsk",
		},
		effortArgs:       []string{"--effort", "{{effort}}"},
		tested:           true,
		LostConversation: "No conversation found",
		EnterDelay:       150 * time.Millisecond,
		ClearInput:       "\x03",
		Shortcuts:        true,
		sessionEnv: []string{
			"CLAUDECODE", "CLAUDE_CODE_ENTRYPOINT", "CLAUDE_CODE_SESSION_ID", "CLAUDE_CODE_CHILD_SESSION",
			"CLAUDE_CODE_SSE_PORT", "CLAUDE_CODE_EXECPATH", "CLAUDE_PROJECT_DIR", "CLAUDE_ENV_FILE",
			"CLAUDE_CODE_MESSAGING_SOCKET", "CLAUDE_CODE_MESSAGING_TOKEN", "CLAUDE_CODE_SESSION_ATTENDED",
			"CLAUDE_CODE_CHILD_NOTES_DIR", "CLAUDE_CODE_STARTER_READS_FOLDER_SETTINGS",
			"CLAUDE_PID", "CLAUDE_EFFORT", "AI_AGENT",
		},
	}
}

func (c claude) Prepare(launch Launch) (Command, error) {
	args, err := permissionArgs(c.Capabilities(), launch)
	if err != nil {
		return Command{}, err
	}
	if launch.Access.Limited() {
		args = append(args, claudeLimit(launch.Access)...)
	}
	if launch.Model != "" {
		args = append(args, "--model", launch.Model)
	}
	if launch.Effort != "" {
		args = append(args, "--effort", launch.Effort)
	}
	if launch.Resume != "" {
		args = append(args, "--resume", string(launch.Resume))
	}
	settings := filepath.Join(launch.StateDir, "claude-settings.json")
	if err := writeClaudeSettings(settings, launch); err != nil {
		return Command{}, fmt.Errorf("write Claude Code's hooks: %w", err)
	}
	wiring := []string{"--settings", settings}
	if launch.Tools != nil {
		servers, err := serverOf(launch.Tools).save(launch.StateDir)
		if err != nil {
			return Command{}, err
		}
		wiring = append(wiring, "--mcp-config="+servers) // apart, the option would take what follows too
	}
	command := Command{
		Args:    slices.Concat(args, wiring),
		Display: args,
		Warning: trustInClaude(launch.Dir), // without trust it asks, and the session shows as waiting
	}
	return command.withPrompt(launch.Prompt), nil
}

// claudeLimit leaves out the user's MCP servers too, whose tools could change anything.
func claudeLimit(access schema.Access) []string {
	tools := toolsUnder(access, []string{"Read", "Grep", "Glob"}, "Bash")
	return []string{"--tools=" + strings.Join(tools, ","), "--strict-mcp-config"}
}

func (claude) ReadHook(payload io.Reader) (Event, error) { return readClaudeStyleHook(payload) }

// ReadScreen needs the text because the title is the same at rest and at a dialog.
func (claude) ReadScreen(title string, lines []string) Look {
	if startsWithSpinner(title) {
		return LookBusy
	}
	// A dialog takes the place of the input box, which is a pointer under a rule.
	switch {
	case isUnderRule(lines, lastLineStarting(lines, "❯")):
		return LookResting
	case hasNumberedChoice(lines, "❯"), endsWithHint(lines, "esc to cancel", "enter to confirm"):
		return LookAsking
	}
	return LookUnknown
}
