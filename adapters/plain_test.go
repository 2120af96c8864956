//go:build unix

package adapters

import (
	"crypto/md5"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"kangentic/schema"
)

func TestPlainCommandLines(t *testing.T) {
	for _, c := range []struct {
		adapter       plain
		fresh, resume string
	}{
		{cursor(), "--trust --force --model big -- do it", "--trust --resume=ID --force --model big"},
		{
			grok(), "--session-id ID --permission-mode bypassPermissions --model big --reasoning-effort high -- do it",
			"--resume ID --permission-mode bypassPermissions --model big --reasoning-effort high",
		},
		{
			antigravity(), "--dangerously-skip-permissions --model big --effort high --prompt-interactive=do it",
			"--conversation ID --dangerously-skip-permissions --model big --effort high",
		},
		{goose(), "run --interactive --name ID --instructions STATE/prompt.txt", "session --resume --name ID"},
		{kimi(), "--session ID --yolo --model big", "--session ID --yolo --model big"},
		{droid(), "--auto high -- do it", "--resume ID --auto high"},
		{adapter: warp(), fresh: "agent run --model big --prompt=do it"},
		{adapter: ollama(), fresh: "run big -- do it"},
		{adapter: aider(), fresh: "--no-gitignore --no-auto-commits --no-check-update --chat-history-file STATE/aider.chat.history.md " +
			"--input-history-file STATE/aider.input.history --yes-always --model big --reasoning-effort high --message-file STATE/prompt.txt"},
	} {
		launch := Launch{Dir: "/work", StateDir: t.TempDir(), Prompt: "do it", Permission: schema.PermissionBypass, Model: "big", Effort: "high"}
		check := func(want string) {
			command := prepare(t, c.adapter, launch)
			want = strings.NewReplacer("ID", string(command.Conversation), "STATE", launch.StateDir).Replace(want)
			if got := strings.Join(command.Args, " "); got != want {
				t.Errorf("got  %s\nwant %s", got, want)
			}
		}
		check(c.fresh)
		launch.Prompt, launch.Resume = "", "earlier"
		if c.resume != "" {
			check(c.resume)
		}
	}
}

func TestPlainPromptIsNeverACommand(t *testing.T) {
	for _, prompt := range []string{"update", "!rm -rf x", "/run x"} {
		if args := prepare(t, droid(), Launch{Prompt: prompt}).Args; args[len(args)-1] != " "+prompt {
			t.Errorf("got %q", args)
		}
	}
}

func TestResumeNeverKeepsAWiderMode(t *testing.T) {
	for _, adapter := range []plain{goose(), kimi()} {
		launch := newLaunch(t)
		prepare(t, adapter, launch)
		launch.Resume, launch.Permission = "earlier", schema.PermissionBypass
		prepare(t, adapter, launch)
		launch.Permission = schema.PermissionAcceptEdits
		_, err := adapter.Prepare(launch)
		wantError(t, err, "bypassPermissions", "always_spawn_new")
		launch.Resume = ""
		prepare(t, adapter, launch)
	}
}

func TestChosenHistoryPaths(t *testing.T) {
	home := isolate(t)
	t.Setenv("KIMI_SHARE_DIR", "/share")
	for want, adapter := range map[string]plain{
		home + "/.grok/sessions/%2Fmy%20work%2F.a%2Bb/c/chat_history.jsonl":              grok(),
		fmt.Sprintf("/share/sessions/%x/c/wire.jsonl", md5.Sum([]byte("/my work/.a+b"))): kimi(),
	} {
		if got := prepare(t, adapter, Launch{Dir: "/my work/.a+b", StateDir: home, Resume: "c"}).HistoryFile; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestFindConversation(t *testing.T) {
	home := isolate(t)
	const dir = "/my [work]/.gitboard/a_b"
	write(t, home+"/.gemini/antigravity-cli/cache/last_conversations.json", `{"/other": "old", "`+dir+`": "new"}`)
	began := time.Now().Add(-time.Hour)
	for path, adapter := range map[string]plain{
		fmt.Sprintf("/.cursor/chats/%x/ID/store.db", md5.Sum([]byte(dir))):          cursor(),
		"/.factory/sessions/-my [work]-.gitboard-a_b/ID.jsonl":                      droid(),
		"/.gemini/antigravity-cli/brain/ID/.system_generated/logs/transcript.jsonl": antigravity(),
	} {
		var file string
		for i, id := range []string{"old", "new"} {
			file = write(t, home+strings.Replace(path, "ID", id, 1), "")
			if err := os.Chtimes(file, began, began.Add(time.Duration(i+1)*time.Minute)); err != nil {
				t.Fatal(err)
			}
		}
		if id, history := adapter.FindConversation(dir, began); id != "new" || (history == file) != (adapter.caps.History != "") {
			t.Errorf("%s: found %q at %q", path, id, history)
		}
		if id, _ := adapter.FindConversation(dir, time.Now()); id != "" {
			t.Errorf("%s: found an earlier run's %q", path, id)
		}
	}
}

func TestPlainScreens(t *testing.T) {
	for _, c := range []struct {
		adapter plain
		text    string
		want    Look
	}{
		{cursor(), "Run this command?\n → Run (once) (y)\n   Skip (esc or n)", LookAsking},
		{cursor(), "→ Add a follow-up    ctrl+c to stop", LookBusy},
		{cursor(), "→ Add a follow-up\n  Auto", LookResting},
		{grok(), "Shift+Tab:mode  │  Esc:cancel", LookBusy},
		{grok(), "┃  2 (●) Yes, proceed\n1/3:select  │  Tab:next option", LookAsking},
		{antigravity(), "Run this command?\n> 1. Yes, run command\n  2. No, cancel\nesc to cancel", LookAsking},
		{goose(), "◆  Goose would like to call the above tool, do you allow?\n│  ● Allow", LookAsking},
		{goose(), "◇  Goose would like to call the above tool, do you allow?\n│  Allow", LookUnknown},
		{kimi(), "→ [1] Approve once\n  [3] Reject", LookAsking},
		{kimi(), "", LookBusy},
		{droid(), "> Yes, allow\n  No, cancel", LookAsking},
		{droid(), "No, cancel" + strings.Repeat("\nlater output", dialogDepth), LookUnknown},
		{aider(), "Create new file? (Y)es/(N)o [Yes]:", LookAsking},
		{aider(), "Create new file? (Y)es/(N)o [Yes]: y\nApplied edit to a.go", LookUnknown},
	} {
		if got := c.adapter.ReadScreen("", strings.Split(c.text, "\n")); got != c.want {
			t.Errorf("%s, %q: got %d, want %d", c.adapter.caps.Name, c.text, got, c.want)
		}
	}
}
