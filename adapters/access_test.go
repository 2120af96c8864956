//go:build unix

package adapters

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"kangentic/schema"
)

// profiles checks that a limit reaches the CLI in every mode, and on a resume. The real-agent tests show that it holds.
func (c contract) profiles() {
	if len(c.caps.accesses) > 0 && !c.caps.tested {
		c.Error("it lists profiles that no test of the real CLI can have shown")
	}
	told := func(access schema.Access) string {
		c.launch.Access = access
		command := c.prepare()
		return strings.Join(slices.Concat(command.Args, command.Env), " ")
	}
	c.launch.Tools = toolsOf("s")
	for _, access := range c.caps.accesses {
		for _, c.launch.Resume = range []Conversation{"", "earlier-one"} {
			for _, c.launch.Permission = range schema.PermissionModes() {
				if unlimited := told(""); told(access) == unlimited || told(schema.AccessFull) != unlimited {
					c.Errorf("%s in mode %s gives %s", access, c.launch.Permission, told(access))
				}
			}
		}
	}
	for access, call := range c.caps.calls {
		if access == schema.AccessRead || holdsRun(call.args, c.caps.permissions[schema.PermissionBypass]) {
			c.Errorf("a call under %s is %q", access, call.args)
		}
	}
}

func TestWork(t *testing.T) {
	isolate(t)
	program := write(t, t.TempDir()+"/cli", "#!/bin/sh\necho \"$*\"")
	for _, c := range []struct {
		agent         schema.AgentName
		access        schema.Access
		want, refusal string
	}{
		{agent: "claude", access: schema.AccessRead, want: "--tools Read,Grep,Glob "},
		{agent: "claude", access: schema.AccessTest, want: "dontAsk --tools=Read,Grep,Glob,Bash "},
		{agent: "claude", access: schema.AccessFull, want: "acceptEdits"},
		{agent: "gemini", access: schema.AccessFull, want: "no-plans.toml --policy=" + geminiPath("policies")},
		{agent: "qwen", access: schema.AccessTest, refusal: "Qwen Code"},
		{agent: "warp", access: schema.AccessRead, refusal: "Warp"},
		{agent: "warp", access: schema.AccessFull, refusal: "Warp"},
	} {
		got, err := Installation{Name: c.agent, Path: program}.Work(t.Context(), t.TempDir(), "hi", "", "", c.access)
		if c.refusal != "" {
			wantError(t, err, c.refusal, string(c.access))
		} else if err != nil || !strings.Contains(got, c.want) {
			t.Errorf("%s under %s: got %q, %v", c.agent, c.access, got, err)
		}
	}
}

func TestCodexGuard(t *testing.T) {
	matcher := regexp.MustCompile(codexGuard().matcher)
	for tool, refused := range map[string]bool{
		"apply_patch": true, "mcp__files__write": true, "mcp__kan__x": true, "mcp__kangentic2__x": true, "mcp__kangentic_b__x": true,
		"Bash": false, "mcp__kangentic__kangentic_add_comment": false,
	} {
		if matcher.MatchString(tool) != refused {
			t.Errorf("%s is refused: %v", tool, !refused)
		}
	}
}

func TestCodexRulesRefuseReadonly(t *testing.T) {
	const forbid = `prefix_rule(pattern=["rm"], decision="forbidden")` + "\n"
	for rules, refused := range map[string]bool{
		forbid + `# prefix_rule(pattern=["make"])`:                       false,
		"prefix_rule(\n  pattern = ['make'],\n  decision = 'prompt',\n)": false,
		forbid + `prefix_rule(pattern=["make"], decision="allow")`:       true,
		forbid + `prefix_rule(pattern=["make"]) # decision="forbidden"`:  true,
	} {
		for _, owner := range []string{"user", "project"} {
			isolate(t)
			launch := newLaunch(t)
			launch.Access = schema.AccessRead
			path := write(t, map[string]string{"user": os.Getenv("HOME"), "project": launch.Dir}[owner]+"/.codex/rules/own.rules", rules)
			_, err := (codex{}).Prepare(launch)
			if refused {
				wantError(t, err, path, "readonly")
			} else if err != nil {
				t.Errorf("%q: %v", rules, err)
			}
		}
	}
}
