//go:build unix

package adapters

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

func newLaunch(t *testing.T) Launch {
	return Launch{Dir: t.TempDir(), StateDir: t.TempDir(), GitDirs: []string{"/repo/.git"}, Hook: []string{"/bin/k", "hook"}, Prompt: "--help"}
}

func prepare(t *testing.T, adapter Adapter, launch Launch) Command {
	t.Helper()
	command, err := adapter.Prepare(launch)
	if err != nil || command.Warning != nil {
		t.Fatal(err, command.Warning)
	}
	return command
}

func TestCustomPrompt(t *testing.T) {
	launch := newLaunch(t)
	launch.Prompt = "$(x) {{prompt}}"
	adapter := custom{"mine", []string{"-p={{prompt}}", "{{title}}"}}
	if command := prepare(t, adapter, launch); !slices.Equal(command.Args, []string{"-p=$(x) {{prompt}}", "{{title}}"}) || command.TypePrompt {
		t.Errorf("got %+v", command)
	}
	launch.Prompt = strings.Repeat("x", 1<<20)
	words := strings.Fields(prepare(t, adapter, launch).Args[0])
	if read(words[len(words)-1]) != launch.Prompt {
		t.Errorf("%.200v does not lead to the long prompt", words)
	}
}

func TestShellLineKeepsArgumentsWhole(t *testing.T) {
	const awkward = `it's "a" $(path) \ `
	out, err := exec.Command("/bin/sh", "-c", shellLine([]string{"printf", "%s", awkward})).Output()
	if err != nil || string(out) != awkward {
		t.Errorf("got %q, %v", out, err)
	}
}

func TestClaudeTrustKeepsEverythingElse(t *testing.T) {
	home := isolate(t)
	target := write(t, home+"/dotfiles/claude", `{"big": 12345678901234567890, "text": "<&>", "projects": {"/p0": {"allowedTools": ["x"]}}}`)
	abandoned := time.Now().Add(-time.Minute)
	if err := errors.Join(os.Symlink(target, home+"/.claude.json"), os.Mkdir(home+"/.claude.json.lock", 0o700),
		os.Chtimes(home+"/.claude.json.lock", abandoned, abandoned), trustInClaude("/first")); err != nil {
		t.Fatal(err)
	}
	var starts sync.WaitGroup
	for i := range 8 {
		starts.Go(func() {
			if err := trustInClaude(fmt.Sprint("/p", i)); err != nil {
				t.Error(err)
			}
		})
	}
	starts.Wait()
	text := read(target)
	if !json.Valid([]byte(text)) || strings.Count(text, `"hasTrustDialogAccepted": true`) != 9 ||
		!strings.Contains(text, "12345678901234567890") || !strings.Contains(text, "<&>") || !strings.Contains(text, "allowedTools") {
		t.Errorf("the file is now %s", text)
	}
}

func TestClaudeTrustLeavesAnUnreadableFile(t *testing.T) {
	folder := isolate(t) + "/elsewhere"
	t.Setenv("CLAUDE_CONFIG_DIR", folder)
	for _, text := range []string{`{"oauthAccount": `, ``, `{"projects": []}`} {
		path := write(t, folder+"/.claude.json", text)
		command, err := claude{}.Prepare(newLaunch(t))
		wantError(t, command.Warning, path)
		if err != nil || read(path) != text {
			t.Errorf("%q became %q; %v", text, read(path), err)
		}
	}
}

func TestClaudeStatusLineRunsTheUsersOwn(t *testing.T) {
	home, launch := isolate(t), newLaunch(t)
	launch.Hook = []string{"/bin/sh", "-c", `/bin/cat >"$0"; echo noise`, home + "/heard"}
	write(t, home+"/.claude/settings.json", `{"statusLine":{"type":"command","command":"echo outranked"}}`)
	write(t, launch.Dir+"/.claude/settings.json", `{"statusLine":{"type":"command","command":"read -r it; echo \"own $it\" # mine"}}`)
	cmd := exec.Command("/bin/sh", "-c", claudeStatusLine(launch).Command)
	cmd.Stdin, cmd.Env = strings.NewReader("$(input)"), []string{"PATH=/usr/bin:/bin"}
	if out, err := cmd.Output(); err != nil || string(out) != "own $(input)\n" || read(home+"/heard") != "$(input)\n" {
		t.Errorf("it printed %q, %v, and the hook heard %q", out, err, read(home+"/heard"))
	}
}

func TestCodexKeepsExplicitDistrust(t *testing.T) {
	home := isolate(t)
	write(t, home+"/.codex/config.toml", "[projects.\"/bad\"]\ntrust_level = \"untrusted\"\n[projects.'/good']\ntrust_level = \"trusted\"\n")
	launch := newLaunch(t)
	for dir, want := range map[string]bool{"/bad/.gitboard/worktrees/x": false, "/badge": true, "/good": true} {
		launch.Dir = dir
		if trusted := strings.Contains(fmt.Sprint(prepare(t, codex{}, launch).Args), "trust_level"); trusted != want {
			t.Errorf("%s: trusted is %v", dir, trusted)
		}
	}
}

func TestReadHook(t *testing.T) {
	for payload, want := range map[string]Event{
		`{"hook_event_name":"SessionStart","session_id":"c"}`:                                   {Kind: EventStarted},
		`{"hook_event_name":"UserPromptSubmit","session_id":"c"}`:                               {Kind: EventSubmitted, Conversation: "c"},
		`{"hook_event_name":"UserPromptSubmit","session_id":"--yolo"}`:                          {Kind: EventSubmitted},
		`{"hook_event_name":"Stop","last_assistant_message":null}`:                              {Kind: EventAnswered},
		`{"hook_event_name":"PostToolUse","tool_name":"ExitPlanMode","permission_mode":"auto"}`: {Kind: EventPlanApproved, Permission: "auto"},
		`{"hook_event_name":"PostToolUse","tool_name":"ExitPlanMode","permission_mode":"odd"}`:  {Kind: EventPlanApproved},
		`{"cost":{"total_cost_usd":0.5},"context_window":{"context_window_size":9}}`:            {Kind: EventMetered, Meter: Meter{0.5, 9}},
		`{"hook_event_name":"PostToolUse","agent_id":"a"}`:                                      {},
		`{"hook_event_name":"Notification","notification_type":"idle_prompt"}`:                  {},
		`{"hook_event_name":"PermissionRequest","agent_id":"a","tool_name":"Bash"}`:             {Kind: EventAsking, Text: "asks for permission to use Bash"},
	} {
		if got, err := readClaudeStyleHook(strings.NewReader(payload)); err != nil || withoutPrompt(got) != want {
			t.Errorf("%s: got %+v, %v", payload, got, err)
		}
	}
}

func TestReadScreen(t *testing.T) {
	for _, c := range []struct {
		adapter     Adapter
		title, text string
		want        Look
	}{
		{claude{}, "◐ Claude Code", "───\n❯\u00a0\n───", LookBusy},
		{claude{}, "✳ Claude Code", "❯ 1. an old message\n───\n❯\u00a01. a draft\n───\n  ? for shortcuts", LookResting},
		{claude{}, "✳ Claude Code", "❯ a message\n───\n Do you want to proceed?\n ❯ 1. Yes\n   2. No", LookAsking},
		{claude{}, "", "Loading", LookUnknown},
		{codex{}, "⠙ task", "› Ask Codex to do anything", LookBusy},
		{codex{}, "[ ! ] Action Required", "", LookAsking},
		{codex{}, "task", "› 1. an old message\n› Ask Codex to do anything\n  ? for shortcuts", LookResting},
		{codex{}, "", "Resuming session…\n› Ask Codex to do anything\n  ? for shortcuts", LookUnknown},
		{codex{}, "task", "› 1. a draft\n  model · folder", LookUnknown},
		{codex{}, "", "› 1. Review hooks\n  2. Trust all and continue\n  enter confirm · esc skip", LookAsking},
	} {
		if got := c.adapter.ReadScreen(c.title, strings.Split(c.text, "\n")); got != c.want {
			t.Errorf("%q, %q: got %d, want %d", c.title, c.text, got, c.want)
		}
	}
}
