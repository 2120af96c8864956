//go:build unix

package adapters

import (
	"fmt"
	"strings"
	"testing"
)

func TestDistrustOfACheckoutCoversTheWorktreesBesideIt(t *testing.T) {
	home := isolate(t)
	const rules = `{"/bad": "DO_NOT_TRUST", "/": "TRUST_FOLDER"}`
	write(t, home+"/.gemini/trustedFolders.json", rules)
	write(t, home+"/.qwen/trustedFolders.json", rules)
	write(t, home+"/.codex/config.toml", "[projects.\"/bad\"]\ntrust_level = \"untrusted\"\n")
	launch := newLaunch(t)
	for checkout, want := range map[string]bool{"/bad": false, "/good": true} {
		launch.Dir = checkout + ".worktrees/x"
		launch.GitDirs = []string{checkout + "/.git", checkout + "/.git/worktrees/x"}
		if trusted := strings.Contains(fmt.Sprint(prepare(t, codex{}, launch).Args), "trust_level"); trusted != want {
			t.Errorf("%s: Codex's trust is %v", checkout, trusted)
		}
		if got := commandEnv(prepare(t, gemini{}, launch), geminiTrustEnv); (got == "true") != want {
			t.Errorf("%s: Gemini CLI's trust is %q", checkout, got)
		}
		copied := read(commandEnv(prepare(t, qwen{}, launch), "QWEN_CODE_TRUSTED_FOLDERS_PATH"))
		if strings.Contains(copied, quoted(launch.Dir)+`:"DO_NOT_TRUST"`) == want {
			t.Errorf("%s: Qwen Code's rules are %s", checkout, copied)
		}
	}
}
