//go:build unix

package adapters

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"kangentic/schema"
)

func isolate(t *testing.T) (home string) {
	home = t.TempDir()
	for name, value := range map[string]string{"HOME": home, "PATH": "", "CLAUDE_CONFIG_DIR": "", "CODEX_HOME": ""} {
		t.Setenv(name, value)
	}
	for _, name := range []string{
		"XDG_CONFIG_HOME", "XDG_DATA_HOME", "GEMINI_CLI_HOME", "COPILOT_HOME", "CURSOR_CONFIG_DIR", "GROK_HOME", "KIMI_SHARE_DIR", "FACTORY_HOME_OVERRIDE",
	} {
		t.Setenv(name, "")
	}
	system := systemDirs
	systemDirs = nil
	t.Cleanup(func() { systemDirs = system })
	return home
}

func write(t *testing.T, path, text string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o700); err != nil {
		t.Fatal(err)
	}
	return path
}

func read(path string) string {
	data, _ := os.ReadFile(path)
	return string(data)
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) || strings.Contains(err.Error(), "\n") {
			t.Errorf("got %v, want one line with %q", err, part)
		}
	}
}

func TestDetectionOrder(t *testing.T) {
	home := isolate(t)
	var catalog Catalog
	wantFound := func(path, version string) {
		t.Helper()
		if found, err := catalog.Detect(t.Context(), "claude"); err != nil || found.Path != path || found.Version != version {
			t.Errorf("found %+v, %v; want %s at %s", found, err, version, path)
		}
	}
	_, err := catalog.Detect(t.Context(), "claude")
	wantError(t, err, `"claude" not found`, "npm install", "agent.cliPaths.claude")

	wantFound(write(t, home+"/.claude/local/claude", "#!/bin/sh\necho 1.0.0 '(Claude Code)'"), "1.0.0")

	stale := write(t, home+"/stale/claude", "#!/bin/sh\nexit 127")
	t.Setenv("PATH", home+"/stale:"+home+"/bin")
	wantFound(write(t, home+"/bin/claude", "#!/bin/sh\necho cli v2.0"), "2.0")

	catalog.Paths = map[schema.AgentName]string{"claude": "~/own"}
	wantFound(write(t, home+"/own", "#!/bin/sh\necho 3.0"), "3.0")

	catalog.Paths["claude"] = stale
	_, err = catalog.Detect(t.Context(), "claude")
	wantError(t, err, stale, "127", "agent.cliPaths.claude")
}

func TestVersionIsProbedOncePerBuild(t *testing.T) {
	home := isolate(t)
	catalog := Catalog{CacheDir: home + "/cache"}
	for _, version := range []string{"1.0", "1.10"} {
		write(t, home+"/.local/bin/codex", "#!/bin/sh\necho x >>$HOME/probes; echo "+version)
		for range 3 {
			if found, err := catalog.Detect(t.Context(), "codex"); err != nil || found.Version != version {
				t.Fatalf("found %+v, %v", found, err)
			}
		}
	}
	if probes := read(home + "/probes"); probes != "x\nx\n" {
		t.Errorf("probes: %q", probes)
	}
}

func TestASlowProgramIsNotCalledMissing(t *testing.T) {
	home := isolate(t)
	t.Setenv("PATH", home+"/bin")
	program := write(t, home+"/bin/claude", "#!/bin/sh\necho 1.0")
	usual := probeTimeout
	probeTimeout = 0
	t.Cleanup(func() { probeTimeout = usual })

	for _, catalog := range []Catalog{{}, {Paths: map[schema.AgentName]string{"claude": program}}} {
		_, err := catalog.Detect(t.Context(), "claude")
		wantError(t, err, "did not answer `"+program+" --version`", "try again")
	}
}

func TestCustomAndUnknownAgents(t *testing.T) {
	home := isolate(t)
	t.Chdir(home)
	program := write(t, home+"/agent.sh", "#!/bin/sh\nexit 1")
	catalog := Catalog{Custom: map[schema.AgentName][]string{"mine": {"./agent.sh", "-x"}, "gone": {"nowhere"}, "codex": {}}}

	if names := catalog.Names(); !slices.Equal(names, append(Catalog{}.Names(), "gone", "mine")) {
		t.Errorf("names: %v", names)
	}
	if found, err := catalog.Detect(t.Context(), "mine"); err != nil || found.Path != program || !slices.Equal(found.Args, []string{"-x"}) {
		t.Errorf("found %+v, %v", found, err)
	}
	for name, want := range map[schema.AgentName]string{"gone": "agent.custom.gone", "codex": "has no command", "other": "ollama, gone, mine"} {
		_, err := catalog.Detect(t.Context(), name)
		wantError(t, err, want)
	}
}

func TestDetectionTellsNamesakesApart(t *testing.T) {
	for name, c := range map[schema.AgentName]struct{ namesake, says, path, answer, version string }{
		"goose":  {"goose", "goose version: v3.26.0", ".local/bin/goose", " 1.50.1", "1.50.1"},
		"cursor": {"agent", "grok 1.0.46 (2765805b9442)", ".local/bin/agent", "2026.10.22-27dcf5f", "2026.10.22-27dcf5f"},
		"grok":   {"grok", "0.0.34", ".grok/bin/grok", "grok 1.0.46 (2765805b9442) [stable]", "1.0.46"},
		"kimi":   {"kimi", "0.43.1", ".local/share/uv/tools/kimi-cli/bin/kimi", "kimi, version 1.52.0", "1.52.0"},
		"warp":   {"oz", "Mozart 2.0.1", ".local/bin/oz", "OS: Linux\nWarp version: Some(\"v0.2026.04.08\")", "0.2026.04.08"},
		"ollama": {"ollama", "", ".local/bin/ollama", "Warning: could not connect\nWarning: client version is 0.24.0", "0.24.0"},
	} {
		t.Run(string(name), func(t *testing.T) {
			home := isolate(t)
			t.Setenv("PATH", home+"/first")
			catalog := Catalog{CacheDir: home + "/cache"}
			namesake := write(t, home+"/first/"+c.namesake, "#!/bin/sh\necho '"+c.says+"'")
			// It passes as an agent that takes any version, which must not vouch for it.
			catalog.Paths = map[schema.AgentName]string{"claude": namesake}
			if _, err := catalog.Detect(t.Context(), "claude"); err != nil {
				t.Fatal(err)
			}
			_, err := catalog.Detect(t.Context(), name)
			wantError(t, err, "not installed", namesake, "another program")

			path := write(t, home+"/"+c.path, "#!/bin/sh\necho '"+c.answer+"'")
			if found, err := catalog.Detect(t.Context(), name); err != nil || found.Path != path || found.Version != c.version {
				t.Errorf("found %+v, %v", found, err)
			}
			catalog.Paths[name] = namesake
			_, err = catalog.Detect(t.Context(), name)
			wantError(t, err, "another program", "agent.cliPaths."+string(name))
		})
	}
}

func TestAnAgentThatCannotBeUsedSaysWhatToSet(t *testing.T) {
	catalog := Catalog{
		Custom: map[schema.AgentName][]string{"empty": {}, "lost": {"/no/such/program"}},
		Paths:  map[schema.AgentName]string{"codex": "/no/such/program"},
	}
	for name, key := range map[schema.AgentName]string{
		"empty":   "agent.custom.empty",
		"lost":    "agent.custom.lost",
		"codex":   "agent.cliPaths.codex",
		"unheard": "agent.custom.NAME",
	} {
		_, err := catalog.Detect(t.Context(), name)
		next := schema.ActionsOf(err)
		if len(next) != 1 || next[0].Op != schema.OpConfigSet || next[0].Args[0] != key {
			t.Errorf("%s: %v has the actions %v", name, err, next)
		}
	}
}
