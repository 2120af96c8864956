package adapters

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"kangentic/schema"
)

func TestTrustIsTakenOutAndTheRestStays(t *testing.T) {
	for agent, c := range map[schema.AgentName]struct {
		variable, file, own string
		add                 func(path, dir string) error
	}{
		"claude":  {"CLAUDE_CONFIG_DIR", ".claude.json", `{"theme": "dark", "projects": {"/mine": {}}}`, addClaudeTrust},
		"copilot": {"COPILOT_HOME", "config.json", "// dark\n" + `{"trustedFolders": ["/mine"]}`, addCopilotTrust},
	} {
		t.Run(string(agent), func(t *testing.T) {
			folder := realPath(t.TempDir())
			file := filepath.Join(folder, c.file)
			gone := filepath.Join(folder, "gone")
			account := Account{c.variable: folder}
			if err := os.WriteFile(file, []byte(c.own), 0o600); err != nil {
				t.Fatal(err)
			}
			if err := c.add(file, gone); err != nil {
				t.Fatal(err)
			}

			trust, found, err := FindTrust(agent, gone, account, "")
			if !found || err != nil {
				t.Fatalf("found %v: %v", found, err)
			}
			if err := trust.Remove(); err != nil {
				t.Fatal(err)
			}
			if _, found, err := FindTrust(agent, gone, account, ""); found || err != nil {
				t.Errorf("after its removal, found %v: %v", found, err)
			}
			left, _ := os.ReadFile(file)
			if !strings.Contains(string(left), `"/mine"`) || !strings.Contains(string(left), "dark") {
				t.Errorf("the person's settings are now %s", left)
			}
		})
	}
}
