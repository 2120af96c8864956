package adapters

import (
	"crypto/md5"
	"fmt"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"kangentic/schema"
)

// The CLIs here stay open between turns, and can continue a conversation.

type modeArgs = map[schema.PermissionMode][]string

// folderHash is how some CLIs name the folder that holds a project's conversations.
func folderHash(dir string) string { return fmt.Sprintf("%x", md5.Sum([]byte(realPath(dir)))) }

func cursor() plain {
	return plain{
		caps: Capabilities{
			Name:           "cursor",
			DisplayName:    "Cursor CLI",
			binary:         "cursor-agent",
			aliases:        []string{"agent"},
			versionPattern: `^(\d{4}\.\d\d\.\d\d\S*)`, // Grok also installs an "agent"
			install:        "curl -fsS https://cursor.com/install | bash",
			account:        accountFolder{variable: "CURSOR_CONFIG_DIR", usual: ".cursor"},
			permissions: modeArgs{
				schema.PermissionPlan:    {"--mode", "plan"},
				schema.PermissionDontAsk: {"--mode", "ask"},
				schema.PermissionDefault: {},
				schema.PermissionAuto:    {"--auto-review"},
				schema.PermissionBypass:  {"--force"},
			},
			model:      true,
			Tools:      ToolsAsked,
			ToolsSetup: ToolsSetup{File: "~/.cursor/mcp.json", Entry: ToolsEntry},
			oneShot:    []string{"--print", "--trust", "--mode", "ask", "--", promptPlaceholder},
		},
		command: []string{"--trust"},
		tools:   cursorTools,
		resume:  []string{"--resume=" + idPlaceholder},
		prompt:  []string{"--", promptPlaceholder},
		find: func(dir string, since time.Time) Conversation {
			chats := filepath.Join(dataDir("CURSOR_CONFIG_DIR", ".cursor"), "chats", folderHash(dir))
			id, _, _ := strings.Cut(newestFile(chats, "*/store.db*", since), "/")
			return Conversation(id)
		},
		dialog: []string{"run this command?", "waiting for approval", "(y) (enter)", "(esc or n)"},
		busy:   []string{"ctrl+c to stop"},
		input:  []string{"→ add a follow-up", "→ plan, search, build"},
	}
}

func grok() plain {
	modes := modeArgs{}
	for _, mode := range schema.PermissionModes() {
		modes[mode] = []string{"--permission-mode", string(mode)}
	}
	// It accepts "plan" only for compatibility, and would go on to ask for edits.
	modes[schema.PermissionPlan] = append(modes[schema.PermissionPlan], "--deny", "Edit", "--deny", "Write")
	return plain{
		caps: Capabilities{
			Name:           "grok",
			DisplayName:    "Grok Build",
			binary:         "grok",
			homeDirs:       []string{".grok/bin"},
			versionPattern: `^grok (\d\S*)`,
			install:        "npm install -g @xai-official/grok",
			permissions:    modes,
			model:          true,
			effort:         true,
			effortArgs:     []string{"--reasoning-effort", "{{effort}}"},
			Tools:          ToolsAllowed,
			ToolsSetup:     mcpAdd(toolServer, "--", "kangentic", "mcp"),
			History:        "grok",
			account:        accountFolder{variable: "GROK_HOME", usual: ".grok", history: "sessions"},
			oneShot: []string{
				"--permission-mode", "dontAsk", "--sandbox", "read-only", "--single=" + promptPlaceholder,
			},
		},
		tools:  grokTools,
		fresh:  []string{"--session-id", idPlaceholder},
		resume: []string{"--resume", idPlaceholder},
		prompt: []string{"--", promptPlaceholder},
		history: func(launch Launch, id Conversation) string {
			folder := strings.ReplaceAll(url.QueryEscape(realPath(launch.Dir)), "+", "%20")
			return filepath.Join(dataDir("GROK_HOME", ".grok"), "sessions", folder, string(id), "chat_history.jsonl")
		},
		dialog: []string{":select ", "no, reject (", "do you trust"},
		busy:   []string{"esc:cancel", "ctrl+c:cancel"},
		input:  []string{"shift+tab:mode"},
	}
}

func antigravity() plain {
	data := func() string { return dataDir("", ".gemini/antigravity-cli") }
	history := func(_ Launch, id Conversation) string {
		return filepath.Join(data(), "brain", string(id), ".system_generated", "logs", "transcript.jsonl")
	}
	return plain{
		caps: Capabilities{
			Name:        "antigravity",
			DisplayName: "Antigravity CLI",
			binary:      "agy",
			install:     "curl -fsSL https://antigravity.google/cli/install.sh | bash",
			permissions: modeArgs{
				schema.PermissionPlan:        {"--mode", "plan"},
				schema.PermissionDefault:     {},
				schema.PermissionAcceptEdits: {"--mode", "accept-edits"},
				schema.PermissionAuto:        {"--mode", "auto"},
				schema.PermissionBypass:      {"--dangerously-skip-permissions"},
			},
			model:      true,
			effort:     true,
			effortArgs: []string{"--effort", "{{effort}}"},
			Tools:      ToolsAsked,
			ToolsSetup: mcpAdd(toolServer, "kangentic", "mcp"),
			History:    "antigravity",
		},
		resume:  []string{"--conversation", idPlaceholder},
		prompt:  []string{"--prompt-interactive=" + promptPlaceholder},
		tools:   antigravityTools,
		history: history,
		find: func(dir string, since time.Time) Conversation {
			var latest map[string]Conversation // by folder
			if !readJSON(filepath.Join(data(), "cache", "last_conversations.json"), &latest) {
				return ""
			}
			if info, err := os.Stat(history(Launch{}, latest[dir])); err != nil || info.ModTime().Before(since) {
				return ""
			}
			return latest[dir]
		},
		dialog: []string{"requesting permission for:", "1. yes", "↑/↓ navigate", "do you trust"},
		busy:   []string{"esc to cancel"},
		input:  []string{"? for shortcuts"},
	}
}

func goose() plain {
	return plain{
		caps: Capabilities{
			Name:           "goose",
			DisplayName:    "Goose",
			binary:         "goose",
			versionPattern: `^(?:goose )?(\d\S*)`, // the migration tool answers "goose version: v3.26.0"
			install:        "brew install block-goose-cli",
			account:        accountFolder{variable: "XDG_DATA_HOME", usual: ".local/share", also: []string{"GOOSE_PATH_ROOT"}},
			permissionEnv:  "GOOSE_MODE",
			permissions: modeArgs{
				schema.PermissionPlan:    {"chat"},
				schema.PermissionDefault: {"smart_approve"},
				schema.PermissionBypass:  {"auto"},
			},
			model:      true,
			Tools:      ToolsAsked,
			ToolsSetup: ToolsSetup{File: "~/.config/goose/config.yaml", Entry: gooseToolsEntry},
			oneShot:    []string{"run", "--no-session", "--quiet", "--instructions", "-"},
		},
		command:       []string{"session"},
		promptCommand: []string{"run", "--interactive"},
		fresh:         []string{"--name", idPlaceholder},
		resume:        []string{"--resume", "--name", idPlaceholder},
		prompt:        []string{"--instructions", promptFilePlaceholder},
		tools:         gooseTools,
		modelEnv:      "GOOSE_MODEL",
		sticky:        []schema.PermissionMode{schema.PermissionDefault, schema.PermissionBypass},
		dialog:        []string{"◆  "}, // an answered question has a hollow mark
		input:         []string{"enter to send"},
	}
}

// kimi has its prompt typed, because with --prompt it exits after one turn.
func kimi() plain {
	session := []string{"--session", idPlaceholder}
	return plain{
		caps: Capabilities{
			Name:           "kimi",
			DisplayName:    "Kimi CLI",
			binary:         "kimi",
			homeDirs:       []string{".local/share/uv/tools/kimi-cli/bin"},
			versionPattern: `^kimi, version (\S+)`, // its successor prints a bare number, and takes other options
			install:        "uv tool install --python 3.13 kimi-cli",
			permissions: modeArgs{
				schema.PermissionPlan:    {"--plan"},
				schema.PermissionDefault: {},
				schema.PermissionBypass:  {"--yolo"},
			},
			model:      true,
			Tools:      ToolsAsked,
			ToolsSetup: mcpAdd(toolServer, "--", "kangentic", "mcp"),
			History:    "kimi",
			account:    accountFolder{variable: "KIMI_SHARE_DIR", usual: ".kimi", history: "sessions"},
		},
		fresh:  session,
		resume: session,
		tools:  kimiTools,
		sticky: []schema.PermissionMode{schema.PermissionBypass},
		history: func(launch Launch, id Conversation) string {
			data := dataDir("KIMI_SHARE_DIR", ".kimi")
			return filepath.Join(data, "sessions", folderHash(launch.Dir), string(id), "wire.jsonl")
		},
		dialog: []string{"is requesting approval to", "approve once", "▲/▼ select"},
		input:  []string{"  context: "},
	}
}

func droid() plain {
	sessions := func(dir string) string {
		folder := strings.ReplaceAll(realPath(dir), "/", "-")
		return filepath.Join(dataDir("FACTORY_HOME_OVERRIDE", ""), ".factory", "sessions", folder)
	}
	return plain{
		caps: Capabilities{
			Name:        "droid",
			DisplayName: "Factory Droid",
			binary:      "droid",
			install:     "npm install -g @factory/cli",
			permissions: modeArgs{
				schema.PermissionPlan:        {"--use-spec"},
				schema.PermissionDefault:     {},
				schema.PermissionAcceptEdits: {"--auto", "low"},
				schema.PermissionAuto:        {"--auto", "medium"},
				schema.PermissionBypass:      {"--auto", "high"},
			},
			Tools:      ToolsAsked,
			ToolsSetup: mcpAdd(toolServer, "kangentic mcp"),
			History:    "droid",
			account:    accountFolder{variable: "FACTORY_HOME_OVERRIDE", history: ".factory"},
			// Only exec, which is read-only by default, takes a model and an effort.
			oneShot:    []string{"exec"},
			modelArgs:  []string{"--model", "{{model}}"},
			effortArgs: []string{"--reasoning-effort", "{{effort}}"},
		},
		resume: []string{"--resume", idPlaceholder},
		prompt: []string{"--", promptPlaceholder},
		tools:  droidTools,
		history: func(launch Launch, id Conversation) string {
			return filepath.Join(sessions(launch.Dir), string(id)+".jsonl")
		},
		find: func(dir string, since time.Time) Conversation {
			name := newestFile(sessions(dir), "*.jsonl", since)
			return Conversation(strings.TrimSuffix(name, path.Ext(name)))
		},
		dialog: []string{"yes, allow", "no, cancel", "no, keep iterating", "trust this folder?"},
		busy:   []string{"esc to stop"},
		input:  []string{"? for help"},
	}
}
