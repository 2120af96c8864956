package adapters

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"kangentic/schema"
)

const codexRefusal = `{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny",` +
	`"permissionDecisionReason":"The permission profile of this column does not include this tool."}}`

// limitCodex wires hooks, and with them the one that a limited profile needs.
func limitCodex(access schema.Access, hooks ...codexHook) []string {
	if !access.Limited() {
		return codexHookArgs(hooks...)
	}
	hooks = append(hooks, codexGuard())
	return append(codexHookArgs(hooks...), "-c", "features.hooks=true")
}

func (codex) fitCall(dir string, access schema.Access) ([]string, error) {
	switch access {
	case schema.AccessRead:
		if err := checkCodexRules(dir); err != nil {
			return nil, err
		}
		return limitCodex(access), nil
	case schema.AccessTest:
		return limitCodex(access), nil
	default:
		return nil, nil
	}
}

// checkCodexRules refuses readonly where a rule allows a command, since Codex runs that outside any sandbox.
func checkCodexRules(dir string) error {
	folders := []string{homePath("CODEX_HOME", ".codex"), "/etc/codex"}
	dir, _ = filepath.Abs(dir)
	for dir != filepath.Dir(dir) {
		folders = append(folders, filepath.Join(dir, ".codex"))
		dir = filepath.Dir(dir)
	}
	for _, folder := range folders {
		// What cannot be read here, Codex cannot read either.
		entries, _ := os.ReadDir(filepath.Join(folder, "rules"))
		for _, entry := range entries {
			path := filepath.Join(folder, "rules", entry.Name())
			if rules, _ := os.ReadFile(path); filepath.Ext(path) == ".rules" && allowsCommands(string(rules)) {
				return fmt.Errorf("%s lets commands out of the sandbox, "+
					"so Codex cannot be held to permission_profile %s; "+
					"remove its allow rules, or choose another agent or the profile %s",
					path, schema.AccessRead, schema.AccessTest)
			}
		}
	}
	return nil
}

// allowsCommands counts, because a rule that names no decision allows.
func allowsCommands(rules string) bool {
	count := func(pattern string) int { return len(regexp.MustCompile(pattern).FindAllString(rules, -1)) }
	all := count(`(?m)^[^#\n]*\bprefix_rule\b`)
	restricting := count(`(?m)^[^#\n]*\bdecision\s*=\s*["'](forbidden|prompt)["']`)
	return all > restricting
}

// codexGuard refuses the editor, which no setting removes, and other servers' tools, which no sandbox holds.
func codexGuard() codexHook {
	return codexHook{
		event:   "PreToolUse",
		key:     "pre_tool_use",
		timeout: 600,
		command: []string{"echo", codexRefusal},
		matcher: "^(apply_patch$|mcp__(" + anythingBut(toolServer+"__") + "))",
	}
}

// anythingBut is a pattern for text that does not start with word. Codex's patterns cannot look ahead.
func anythingBut(word string) string {
	departures := make([]string, len(word))
	for i := range word {
		departures[i] = word[:i] + "[^" + word[i:i+1] + "]"
	}
	return strings.Join(departures, "|")
}
