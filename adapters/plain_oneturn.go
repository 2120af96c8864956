package adapters

import (
	"path/filepath"

	"kangentic/schema"
)

// The CLIs here exit when they have answered their prompt, and start afresh each time.

func aider() plain {
	const history = "aider.chat.history.md"
	return plain{
		caps: Capabilities{
			Name:        "aider",
			DisplayName: "Aider",
			binary:      "aider",
			homeDirs:    []string{".local/share/uv/tools/aider-chat/bin"},
			install:     "uv tool install --python 3.12 aider-chat",
			permissions: modeArgs{
				schema.PermissionPlan:    {"--chat-mode", "ask", "--dry-run"},
				schema.PermissionDefault: {},
				schema.PermissionBypass:  {"--yes-always"},
			},
			model:      true,
			effort:     true,
			effortArgs: []string{"--reasoning-effort", "{{effort}}"},
			OneTurn:    true,
			History:    "aider",
		},
		// Left alone, it edits .gitignore and keeps its histories in the worktree, which does not outlast the task.
		command: []string{
			"--no-gitignore", "--no-auto-commits", "--no-check-update",
			"--chat-history-file", statePlaceholder + "/" + history,
			"--input-history-file", statePlaceholder + "/aider.input.history",
		},
		prompt:    []string{"--message-file", promptFilePlaceholder},
		leftovers: []string{".aider.tags.cache.v*/"},
		history:   func(launch Launch, _ Conversation) string { return filepath.Join(launch.StateDir, history) },
		question:  []string{"(y)es/(n)o", "[yes]:", "[no]:"},
	}
}

// warp offers one mode, because its default profile edits files and runs commands unasked.
func warp() plain {
	return plain{
		caps: Capabilities{
			Name:           "warp",
			DisplayName:    "Warp (Oz CLI)",
			binary:         "oz",
			versionArgs:    []string{"dump-debug-info"},
			versionPattern: `Warp version:\s+Some\("v?([^"]+)"`,
			install:        "brew install --cask warpdotdev/warp/oz",
			permissions:    modeArgs{schema.PermissionBypass: {}},
			model:          true,
			OneTurn:        true,
			Tools:          ToolsAsked,
			ToolsSetup:     ToolsSetup{File: "~/.warp/.mcp.json", Entry: ToolsEntry},
		},
		command:         []string{"agent", "run"},
		prompt:          []string{"--prompt=" + promptPlaceholder},
		readsLongPrompt: true,
		tools:           warpTools,
	}
}

// ollama has no tools, so it is within the narrowest mode.
func ollama() plain {
	return plain{
		caps: Capabilities{
			Name:           "ollama",
			DisplayName:    "Ollama",
			binary:         "ollama",
			versionPattern: `version is (\S+)`, // after a warning, if its server is down
			install:        "curl -fsSL https://ollama.com/install.sh | sh",
			permissions:    modeArgs{schema.PermissionPlan: {}},
			model:          true,
			modelArgs:      []string{"{{model}}"},
			defaultModel:   "llama3.2",
			OneTurn:        true,
			oneShot:        []string{"run", "--hidethinking", "--nowordwrap"},
		},
		command: []string{"run"},
		prompt:  []string{"--", promptPlaceholder},
	}
}
