package adapters

import (
	"strings"
	"testing"

	"kangentic/schema"
)

// withoutPrompt is for the tests of an event's other fields.
func withoutPrompt(event Event) Event {
	event.Prompt = schema.Prompt{}
	event.Call = ""
	return event
}

func TestAPromptSaysWhatIsAsked(t *testing.T) {
	for call, want := range map[string]schema.Prompt{
		`"Bash","tool_input":{"command":"ls","Command":"other"}`: {Kind: "command", Tool: "Bash", Text: "ls"},
		`"ExitPlanMode","tool_input":{"plan":"# Plan"}`:          {Kind: "plan", Tool: "ExitPlanMode", Text: "# Plan"},
		`"Write","tool_input":{"file_path":"/w/a","content":"x"}`: {
			Kind: "tool", Tool: "Write", Subject: "a", Text: "x",
		},
		`"Edit","tool_input":{"file_path":"/etc/a","old_string":"x\ny","new_string":"z"}`: {
			Kind: "tool", Tool: "Edit", Subject: "/etc/a", Text: "- x\n- y\n+ z",
		},
		`"apply_patch","tool_input":{"command":"*** Add File: /w/a\n+*** Add File: no\n*** Delete File: /etc/b"}`: {
			Kind: "tool", Tool: "apply_patch", Subject: "a, /etc/b", Text: "*** Add File: /w/a\n+*** Add File: no\n*** Delete File: /etc/b",
		},
		`"mcp__db__drop","tool_input":{"path":7}`: {Kind: "tool", Tool: "mcp__db__drop", Text: "{\n  \"path\": 7\n}"},
		`"AskUserQuestion","tool_input":{"questions":[{"question":"Which?"}]}`: {
			Kind: "question", Tool: "AskUserQuestion", Text: "Which?",
		},
	} {
		payload := `{"hook_event_name":"PermissionRequest","cwd":"/w","tool_name":` + call + `}`
		if got, err := readClaudeStyleHook(strings.NewReader(payload)); err != nil || got.Prompt != want {
			t.Errorf("%s: got %+v, %v", call, got.Prompt, err)
		}
	}
}

// These are as the real CLIs draw them.
const (
	claudeCommandDialog = `  ⎿  $ rm earlier
──────────
 Bash command
 Run shell command
╌╌╌╌╌╌╌╌╌╌
 rm a.txt
 b.txt
╌╌╌╌╌╌╌╌╌╌
 Do you want to proceed?
 ❯ 1. Yes
   2. Yes, and always allow access to /w from this project
   3. No
 tab to amend · esc to cancel`
	claudePlanDialog = `▔▔▔▔▔▔▔▔▔▔
   Ready to code?
   1. Do a
   2. Do b
  ──────────
   Would you like to proceed?
   ❯ 1. Yes, and use auto mode
     2. Yes, manually approve edits
     3. Tell Claude what to change`
	codexPatchDialog = `  Would you like to make the following edits?
  Destination: /w/a.txt
› 1. Yes, proceed (y)
  2. Yes, and don't ask again for these files (a)
  3. No, and tell Codex what to do differently (esc)`
)

func TestOnlyAPromptsOwnDialogIsAnswered(t *testing.T) {
	command := func(text string) schema.Prompt { return schema.Prompt{Kind: schema.PromptCommand, Text: text} }
	file := func(name string) schema.Prompt { return schema.Prompt{Kind: schema.PromptTool, Subject: name} }
	plan := schema.Prompt{Kind: schema.PromptPlan}
	twoFiles := schema.Prompt{
		Kind: schema.PromptTool, Tool: patchTool, Subject: "a.txt, b.txt", Text: "*** Add File: a.txt\n*** Add File: b.txt",
	}
	atTextField := strings.NewReplacer("❯ 1.", "  1.", "  3. Tell", "❯ 3. Tell").Replace(claudePlanDialog)
	onlyAlways := strings.Replace(claudeCommandDialog, "1. Yes\n", "1. Yes, always\n", 1)
	for name, c := range map[string]struct {
		agent  Answerer
		screen string
		prompt schema.Prompt
		allow  string
	}{
		"a wrapped command":       {agent: claude{}, screen: claudeCommandDialog, prompt: command("rm a.txt b.txt"), allow: "1"},
		"a part of the command":   {agent: claude{}, screen: claudeCommandDialog, prompt: command("rm a")},
		"a command further up":    {agent: claude{}, screen: claudeCommandDialog, prompt: command("rm earlier")},
		"a file in a command":     {agent: claude{}, screen: claudeCommandDialog, prompt: file("a.txt")},
		"a plan at a command":     {agent: claude{}, screen: claudeCommandDialog, prompt: plan},
		"no choice for once":      {agent: claude{}, screen: onlyAlways, prompt: command("rm a.txt b.txt")},
		"a plan, in no wide mode": {agent: claude{}, screen: claudePlanDialog, prompt: plan, allow: "2"},
		"a field for text":        {agent: claude{}, screen: atTextField, prompt: plan},
		"a patch":                 {agent: codex{}, screen: codexPatchDialog, prompt: file("a.txt"), allow: "y"},
		"a patch of two files":    {agent: codex{}, screen: codexPatchDialog, prompt: twoFiles, allow: "y"},
		"another patch":           {agent: codex{}, screen: codexPatchDialog, prompt: file("b.txt")},
	} {
		keys, shown := c.agent.AnswerKeys(c.prompt, strings.Split(c.screen, "\n"))
		if keys.Allow != c.allow || shown != (c.allow != "") {
			t.Errorf("%s: got %q, %t", name, keys.Allow, shown)
		}
	}
}
