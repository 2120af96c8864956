//go:build unix

package adapters

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func wantHookEvents(t *testing.T, adapter Adapter, cases map[string]Event) {
	t.Helper()
	for payload, want := range cases {
		if got, err := adapter.ReadHook(strings.NewReader(payload)); err != nil || withoutPrompt(got) != want {
			t.Errorf("%s: got %+v, %v; want %+v", payload, got, err, want)
		}
	}
	if _, err := adapter.ReadHook(strings.NewReader(`{"hook`)); err == nil {
		t.Error("half a payload was accepted")
	}
}

func commandEnv(command Command, name string) string {
	for _, entry := range command.Env {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value
		}
	}
	return ""
}

func TestGeminiHooks(t *testing.T) {
	const afterPlan = `{"hook_event_name":"AfterTool","tool_name":"exit_plan_mode","tool_response":{"llmContent":`
	const notified = `{"hook_event_name":"Notification","notification_type":"ToolPermission","details":{"type":`
	wantHookEvents(t, gemini{}, map[string]Event{
		`{"hook_event_name":"SessionStart","session_id":"c","transcript_path":"/brief"}`: {Kind: EventStarted},
		`{"hook_event_name":"BeforeAgent","session_id":"c","transcript_path":"/h"}`:      {Kind: EventSubmitted, Conversation: "c", HistoryFile: "/h"},
		`{"hook_event_name":"AfterAgent","prompt_response":"with no history"}`:           {Kind: EventAnswered, Text: "with no history"},
		`{"hook_event_name":"AfterAgent","prompt_response":"[no response text]"}`:        failedTurn(""),

		notified + `"exec"}}`:           {Kind: EventAsking, Text: "asks for permission to use the shell"},
		notified + `"exit_plan_mode"}}`: {Kind: EventAsking, Text: "asks for approval of its plan"},

		afterPlan + `"Plan approved. Switching to Auto-Edit mode.\n\nStored at: /yolo"}}`: {Kind: EventPlanApproved, Permission: "acceptEdits"},
		afterPlan + `"Plan rejected. User feedback: Plan approved?"}}`:                    {Kind: EventWorking},
		afterPlan + `[{"text":"parts"}]}}`:                                                {Kind: EventWorking},
	})
}

func TestGeminiTurnEndsAsItsHistorySays(t *testing.T) {
	const turn = `{"type":"gemini","content":"an earlier answer"}
{"type":"user","content":[{"text":"go"}]}
{"type":"gemini","content":"before","toolCalls":[{"name":"glob"}]}
{"type":"user","content":[{"functionResponse":{}}]}
`
	for ending, want := range map[string]Event{
		`{"type":"gemini","content":"after"}` + "\n" + `{"$set":{}}` + "\n" + `{"type":"err`: {Kind: EventAnswered, Text: "after"},
		`{"type":"error","content":"[API Error]"}` + "\n" + `{"type":"info","content":"x"}`:  failedTurn("[API Error]"),
		``: failedTurn(""),
	} {
		history := write(t, filepath.Join(t.TempDir(), "history"), strings.Repeat("{}\n", historyTail/2)+turn+ending)
		wantHookEvents(t, gemini{}, map[string]Event{
			`{"hook_event_name":"AfterAgent","prompt_response":"before\nafter","transcript_path":` + quoted(history) + `}`: withHistory(want, history),
		})
	}
}

func withHistory(event Event, file string) Event {
	event.HistoryFile = file
	return event
}

func TestQwenHooks(t *testing.T) {
	const afterPlan = `{"hook_event_name":"PostToolUse","tool_name":"exit_plan_mode",`
	wantHookEvents(t, qwen{}, map[string]Event{
		`{"hook_event_name":"UserPromptSubmit","session_id":"c","prompt":"go"}`:    {Kind: EventSubmitted, Conversation: "c"},
		`{"hook_event_name":"UserPromptSubmit","session_id":"c","prompt":""}`:      {},
		`{"hook_event_name":"PermissionRequest","tool_name":"ask_user_question"}`:  {Kind: EventAsking, Text: "asks a question"},
		`{"hook_event_name":"Stop","last_assistant_message":"one"}`:                {Kind: EventAnswered, Text: "one"},
		`{"hook_event_name":"Stop","agent_id":"a","last_assistant_message":"one"}`: {},
		`{"hook_event_name":"StopFailure","last_assistant_message":"[API Error]"}`: failedTurn("[API Error]"),

		afterPlan + `"permission_mode":"yolo","tool_response":{"llmContent":"User approved."}}`: {Kind: EventPlanApproved, Permission: "bypassPermissions"},
		afterPlan + `"permission_mode":"plan","tool_response":{"llmContent":"Not approved."}}`:  {Kind: EventWorking},
	})
}

func TestCopilotHooks(t *testing.T) {
	history := write(t, isolate(t)+"/.copilot/session-state/c/events.jsonl", `{"type":"user.message"}
{"type":"hook.start","data":{"hookType":"errorOccurred","input":{"timestamp":1}}}
{"type":"assistant.message","data":{"content":"first"}}
{"type":"assistant.message","agentId":"a","data":{"content":"a subagent's"}}
{"type":"hook.start","data":{"hookType":"agentStop","input":{"timestamp":2}}}
{"type":"user.message"}
{"type":"assistant.message","data":{"content":"half an answer"}}
{"type":"hook.start","data":{"hookType":"errorOccurred","input":{"timestamp":3}}}
{"type":"hook.start","data":{"hookType":"errorOccurred","input":{"timestamp":4}}}
{"type":"session.error","data":{"message":"400 no"}}
{"type":"hook.e`)
	const afterPlan = `{"event":"postToolUse","data":{"toolName":"exit_plan_mode","toolResult":{"textResultForLlm":`
	wantHookEvents(t, copilot{}, map[string]Event{
		`{"event":"userPromptSubmitted","data":{"sessionId":"c"}}`:                  {Kind: EventSubmitted, Conversation: "c", HistoryFile: history},
		`{"event":"userPromptSubmitted","data":{"sessionId":"a","agentId":"a"}}`:    {},
		`{"event":"notification","data":{"notification_type":"permission_prompt"}}`: {Kind: EventAsking, Text: "asks for permission to use a tool"},
		`{"event":"preToolUse","data":{"toolName":"bash"}}`:                         {},
		`{"event":"preToolUse","data":{"toolName":"exit_plan_mode"}}`:               {Kind: EventAsking, Text: "asks for approval of its plan"},
		`{"event":"agentStop","data":{"sessionId":"c","timestamp":2}}`:              {Kind: EventAnswered, Text: "first"},
		`{"event":"agentStop","data":{"sessionId":"a","agentId":"a"}}`:              {},
		`{"event":"errorOccurred","data":{"sessionId":"c","timestamp":1}}`:          {},
		`{"event":"errorOccurred","data":{"sessionId":"c","timestamp":3}}`:          {},
		`{"event":"errorOccurred","data":{"sessionId":"c","timestamp":4}}`:          failedTurn("400 no"),

		afterPlan + `"Plan approved! Exited plan mode.\n\nYou are now in autopilot mode"}}}`: {Kind: EventPlanApproved, Permission: "auto"},
	})
}

func TestHookedScreens(t *testing.T) {
	const (
		geminiInput   = "─────\n Shift+Tab to accept edits\n\n >   Type your message or @path/to/file\n\n workspace   branch\n /w   task"
		geminiTool    = " > a message\n╭───╮\n│ ✓  Shell touch a │\n╰───╯\n"
		qwenInput     = "─────\n>   Type your message or @path/to/file\n─────\n  ➜ task\n  ⏸ Ask permissions (shift + tab to cycle)"
		opencodeInput = "  ┃\n  ┃  Build · model\n  ╹▀▀▀▀▀\n"
		copilotInput  = " ❯ 1. an old message\n /w [⎇ task]\n─────\n❯\n─────\n"
	)
	for _, c := range []struct {
		adapter     Adapter
		title, text string
		want        Look
	}{
		{gemini{}, "◇  Ready (w)", "Loading", LookUnknown},
		{gemini{}, "◇  Ready (w)", "\n⚠  Warning: of two\n   lines\n\n        ? for shortcuts\n" + geminiInput, LookUnknown},
		{gemini{}, "◇  Ready (w)", geminiTool + geminiInput, LookResting},
		{gemini{}, "✋  Action Required (w)", geminiTool + "ℹ Request cancelled.\n" + geminiInput, LookResting},
		{gemini{}, "✋  Action Required (w)", geminiTool, LookAsking},
		{gemini{}, "✦  Working… (w)", geminiInput, LookBusy},
		{gemini{}, "", " ⠏ Thinking... (esc to cancel, 6s)\n" + geminiInput, LookBusy},
		{gemini{}, "", " > a message\n╭───╮\n│ ● 1. Allow once │\n│   2. No │\n╰───╯\n⚠  Warning", LookAsking},
		{gemini{}, "◇  Ready (w)", " > /model\n╭───╮\n│ > To use a model │\n│ (Press Esc to close) │\n│ │\n╰───╯", LookAsking},

		{qwen{}, "", "╭───╮\n│ Tips │\n╰───╯", LookUnknown},
		{qwen{}, "Qwen - w", "  ◆︎ › 1. a list\n" + qwenInput, LookResting},
		{qwen{}, "◐︎ Qwen - w", qwenInput, LookBusy},
		{qwen{}, "", "  ⠏ Poking the bear... (5s · esc to cancel)\n" + qwenInput, LookBusy},
		{qwen{}, "", "  > a message\n   › 1. Yes, allow once\n     2. No\n  ⠏ Waiting for user confirmation...", LookAsking},
		{qwen{}, "Qwen - w", "  │ Enter to select, ↑↓ to navigate, Esc to close │\n  │ │\n  ╰───╯", LookAsking},

		{opencode{}, "", "", LookUnknown},
		{opencode{}, "OC | t", "     press esc to leave\n" + opencodeInput + "   /w        ctrl+p commands", LookResting},
		{opencode{}, "OC | t", opencodeInput + "   ⬝⬝■■  esc interrupt        ctrl+p commands", LookBusy},
		{opencode{}, "OC | t", "  ┃   Allow once   Allow always   Reject     ⇆ select  enter confirm\n  ┃", LookAsking},
		{opencode{}, "OC | t", "  ┃  ↑↓ select  enter submit  esc dismiss\n  ┃", LookAsking},
		{opencode{}, "OC | t", "  ┃     Commands                  esc\n" + opencodeInput + "   /w        ctrl+p commands", LookAsking},

		{copilot{}, "", "", LookUnknown},
		{copilot{}, "", copilotInput + " ← open sidebar · Interactive · Manual Approval", LookResting},
		{copilot{}, "", copilotInput + " ◎ Working esc esc edit prompt        model", LookBusy},
		{copilot{}, "", "│ ❯ 1. Yes │\n│ ↑/↓ to navigate · enter to select · esc to cancel │\n╰───╯", LookAsking},
		{copilot{}, "", " ─────\n ❯  Search models…\n ─────\n ↑/↓ to navigate · enter to select · esc to cancel", LookAsking},
	} {
		if got := c.adapter.ReadScreen(c.title, strings.Split(c.text, "\n")); got != c.want {
			t.Errorf("%T, %q, %q: got %d, want %d", c.adapter, c.title, c.text, got, c.want)
		}
	}
}

func TestGeminiExtensionIsInertOutsideTheSession(t *testing.T) {
	home := isolate(t)
	launch := newLaunch(t)
	launch.Hook = []string{"/bin/sh", "-c", `read -r line; printf %s "$0: $line"`, "it's $ours"}
	command := prepare(t, gemini{}, launch)
	for _, c := range []struct {
		env  []string
		want string
	}{{command.Env, "it's $ours: payload"}, {[]string{}, ""}, {append(slices.Clone(command.Env), "GEMINI_CLI=1"), ""}} {
		hook := exec.Command("/bin/sh", home+"/.gemini/extensions/kangentic/kangentic-hook.sh")
		hook.Env, hook.Stdin = c.env, strings.NewReader("payload\n")
		if out, err := hook.CombinedOutput(); err != nil || string(out) != c.want {
			t.Errorf("with %q: got %q, %v", c.env, out, err)
		}
	}
}

func TestGeminiAndQwenKeepExplicitDistrust(t *testing.T) {
	home := isolate(t)
	const rules = `// mine
{"/bad": "DO_NOT_TRUST", "/bad/mended/x": "TRUST_PARENT", "/": "TRUST_FOLDER"}`
	write(t, home+"/.gemini/trustedFolders.json", rules)
	write(t, home+"/.qwen/trustedFolders.json", rules)
	launch := newLaunch(t)
	for dir, want := range map[string]bool{"/bad": false, "/bad/.gitboard/worktrees/x": false, "/badge": true, "/bad/mended/y": true} {
		launch.Dir = dir
		if got := commandEnv(prepare(t, gemini{}, launch), geminiTrustEnv); (got == "true") != want {
			t.Errorf("%s: Gemini CLI's trust is %q", dir, got)
		}
		copied := read(commandEnv(prepare(t, qwen{}, launch), "QWEN_CODE_TRUSTED_FOLDERS_PATH"))
		if strings.Contains(copied, quoted(dir)+`:"TRUST_FOLDER"`) != want || !strings.Contains(copied, `"/bad":"DO_NOT_TRUST"`) {
			t.Errorf("%s: Qwen Code's rules are %s", dir, copied)
		}
	}
	write(t, home+"/.gemini/trustedFolders.json", `{"/bad": `)
	if command, _ := (gemini{}).Prepare(launch); command.Warning == nil || commandEnv(command, geminiTrustEnv) != "false" {
		t.Errorf("with unreadable rules: %+v", command)
	}
}

func TestQwenKeepsTheMachinesDefaults(t *testing.T) {
	const variable = "QWEN_CODE_SYSTEM_DEFAULTS_PATH"
	t.Setenv(variable, write(t, isolate(t)+"/defaults.json", `{"model": {"name": "theirs"}, /* ours */ "hooks": {"Stop": [{"matcher": "own"}]}}`))
	launch := newLaunch(t)
	launch.Effort = "high"
	text := read(commandEnv(prepare(t, qwen{}, launch), variable))
	for _, want := range []string{`"name":"theirs"`, `"reasoningEffort":"high"`, `"Stop":[{"matcher":"own"},{"hooks"`} {
		if !strings.Contains(text, want) {
			t.Errorf("%s is missing from %s", want, text)
		}
	}
}

func TestOpencodeKeepsTheUsersConfigurationButNotAnotherSessions(t *testing.T) {
	isolate(t)
	t.Setenv(opencodeConfigEnv, `{"model": "a/b", "plugin": ["own"]}`)
	t.Setenv(opencodeConfigEnv, commandEnv(prepare(t, opencode{}, newLaunch(t)), opencodeConfigEnv))
	launch := newLaunch(t)
	var config struct {
		Model  string
		Plugin []string
	}
	err := json.Unmarshal([]byte(commandEnv(prepare(t, opencode{}, launch), opencodeConfigEnv)), &config)
	if err != nil || config.Model != "a/b" || !slices.Equal(config.Plugin, []string{"own", "file://" + launch.StateDir + "/" + opencodePluginName}) {
		t.Errorf("got %+v, %v", config, err)
	}
}

func TestCopilotTrustKeepsEverythingElse(t *testing.T) {
	home := isolate(t)
	target := write(t, home+"/dotfiles/copilot", "// managed\n{\n  \"big\": 12345678901234567890\n}\n")
	if err := os.Symlink(target, home+"/config.json"); err != nil {
		t.Fatal(err)
	}
	for _, dir := range []string{"/a", `/"b"`, "/a"} {
		if err := addCopilotTrust(home+"/config.json", dir); err != nil {
			t.Fatal(err)
		}
	}
	if text := read(target); !strings.HasPrefix(text, "// managed\n{\n  \"big\": 12345678901234567890") || !strings.Contains(text, `["/a","/\"b\""]`) {
		t.Errorf("the file is now %s", text)
	}

	path := write(t, home+"/.copilot/config.json", `{"trustedFolders": `)
	command, err := copilot{}.Prepare(newLaunch(t))
	wantError(t, command.Warning, path)
	if err != nil || read(path) != `{"trustedFolders": ` {
		t.Errorf("an unreadable file became %q; %v", read(path), err)
	}
}
