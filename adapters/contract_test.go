//go:build unix

package adapters

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"kangentic/schema"
)

// contract is one adapter under test, with a repository to work in.
type contract struct {
	*testing.T
	Adapter
	caps   Capabilities
	launch Launch
	custom bool
}

// TestContract holds for every adapter.
func TestContract(t *testing.T) {
	path := os.Getenv("PATH")
	for _, adapter := range append(builtins(), custom{"mine", []string{"--task={{prompt}}"}}) {
		caps := adapter.Capabilities()
		_, isCustom := adapter.(custom)
		for name, clause := range map[string]func(contract){
			"capabilities": contract.capabilities, "prompts": contract.prompts, "settings": contract.settings,
			"modes": contract.modes, "resume": contract.resume, "garbage": contract.garbage, "worktree": contract.worktree,
			"tools": contract.tools, "profiles": contract.profiles,
		} {
			t.Run(string(caps.Name)+"/"+name, func(t *testing.T) {
				isolate(t)
				t.Setenv("PATH", path)
				launch := newLaunch(t)
				launch.GitDirs, launch.Permission = nil, schema.PermissionBypass // the one mode that all accept
				clause(contract{t, adapter, caps, launch, isCustom})
			})
		}
	}
}

func TestBuiltInNames(t *testing.T) {
	names := Catalog{}.Names()
	slices.Sort(names)
	const want = "[aider antigravity claude codex copilot cursor droid gemini goose grok kimi ollama opencode qwen warp]"
	if fmt.Sprint(names) != want {
		t.Errorf("got %v", names)
	}
	if caps, ok := CapabilitiesOf("oz"); ok {
		t.Errorf("a program's name gave %+v", caps)
	}
}

func (c contract) prepare() Command {
	c.Helper()
	return prepare(c.T, c.Adapter, c.launch)
}

// mentions reports whether text reaches the CLI in an argument, a variable, or a file that a variable names.
func mentions(command Command, text string) bool {
	told := slices.Concat(command.Args, command.Env)
	for _, entry := range command.Env {
		_, value, _ := strings.Cut(entry, "=")
		told = append(told, read(value))
	}
	return strings.Contains(strings.Join(told, " "), text)
}

func (c contract) capabilities() {
	caps := c.caps
	rules := map[string]bool{"has names": caps.Name != "" && caps.DisplayName != "", "waits before Enter": caps.EnterDelay > 0}
	if !c.custom {
		listed, _ := CapabilitiesOf(caps.Name)
		rules["is listed"] = listed.DisplayName == caps.DisplayName
		rules["can be detected"] = caps.binary != "" && caps.versionArgs != nil && caps.install != ""
		rules["has a group for its version"] = caps.versionPattern == "" || regexp.MustCompile(caps.versionPattern).NumSubexp() == 1
		rules["offers a mode"] = len(caps.permissions) > 0
		rules["announces plans only through hooks"] = caps.Hooks || !caps.planExit && !caps.planApproval
		rules["releases commands only through hooks"] = caps.Hooks || caps.Release == ""
		rules["approves only plans that it announces"] = caps.planExit || !caps.planApproval
		rules["stays open if it takes more turns"] = !caps.OneTurn || !caps.Resume && !caps.MidTurn
		rules["loses only what it can resume"] = caps.Resume || caps.LostConversation == ""
		rules["takes its default model"] = caps.model || caps.defaultModel == ""
		rules["has a setup for tools if it takes them"] = (caps.Tools != ToolsNone) == (caps.ToolsSetup.Add != nil || caps.ToolsSetup.Entry != "")
		rules["asks without bypassing"] = caps.permissionEnv != "" || !holdsRun(caps.oneShot, caps.permissions[schema.PermissionBypass])
		for mode, args := range caps.permissions {
			rules["knows "+string(mode)] = slices.Contains(schema.PermissionModes(), mode) && (caps.permissionEnv == "" || len(args) == 1)
		}
	}
	for rule, holds := range rules {
		if !holds {
			c.Errorf("it is not true that it %s", rule)
		}
	}
}

// holdsRun reports whether the words of a run, which is not empty, follow one another in args.
func holdsRun(args, run []string) bool {
	join := func(words []string) string { return "\x00" + strings.Join(words, "\x00") + "\x00" }
	return len(run) > 0 && strings.Contains(join(args), join(run))
}

func (c contract) prompts() {
	c.launch.Dir, c.launch.Tools = linkedWorktree(c.T), toolsOf("s") // their options stand next to the prompt
	for _, c.launch.Prompt = range []string{
		"--hostile", "-x and more", "logout", "!touch x", `"; touch x; $(touch y) '`,
		"{{prompt}} {{id}} {{state}} {{model}} {{promptFile}}\n</task>", strings.Repeat("é ", 400<<10),
	} {
		prompt, command := c.launch.Prompt, c.prepare()
		deliveries := 0
		if command.TypePrompt {
			deliveries++
		}
		for i, arg := range command.Args {
			if len(arg) > maxArgumentBytes {
				c.Fatalf("an argument has %d bytes", len(arg))
			}
			_, file, _ := strings.Cut(arg, c.launch.StateDir)
			before, isPrompt := strings.CutSuffix(arg, prompt)
			if isPrompt || file != "" && strings.HasSuffix(read(filepath.Join(c.launch.StateDir, file)), prompt) {
				deliveries++
			}
			if isPrompt && before == "" && prompt[0] == '-' && !slices.Contains(command.Args[:i], "--") {
				c.Errorf("the prompt is an option in %q", command.Args)
			}
		}
		if deliveries != 1 || strings.Contains(fmt.Sprint(command.Display), " "+prompt+"]") {
			c.Errorf("%.40q is delivered %d times by %.400q, shown as %.400q", prompt, deliveries, command.Args, command.Display)
		}
	}
}

func (c contract) settings() {
	c.launch.Model, c.launch.Effort = "LD_PRELOAD=big[1m]", "xhigh"
	command := c.prepare()
	if mentions(command, c.launch.Model) != c.caps.model || mentions(command, "xhigh") != c.caps.effort || slices.Contains(command.Env, c.launch.Model) {
		c.Errorf("model %v and effort %v give %+v", c.caps.model, c.caps.effort, command)
	}
	for _, hostile := range []string{"--yolo", "a b", "a\nb", "\x1b[0m", strings.Repeat("x", 300)} {
		for name, values := range map[string][2]string{"model": {hostile, ""}, "effort": {"", hostile}} {
			c.launch.Model, c.launch.Effort = values[0], values[1]
			command, err := c.Prepare(c.launch)
			if !c.custom {
				wantError(c.T, err, name)
			} else if mentions(command, hostile) {
				c.Errorf("got %+v", command)
			}
		}
	}
}

func (c contract) modes() {
	if c.custom {
		return
	}
	var inForce schema.PermissionMode // the widest offered so far
	bypass := c.caps.permissions[schema.PermissionBypass]
	for _, c.launch.Permission = range schema.PermissionModes() {
		if _, offered := c.caps.permissions[c.launch.Permission]; offered {
			inForce = c.launch.Permission
		}
		if inForce == "" {
			_, err := c.Prepare(c.launch)
			wantError(c.T, err, string(c.launch.Permission), "another agent")
			continue
		}
		command, declared := c.prepare(), c.caps.permissions[inForce]
		switch {
		case c.caps.permissionEnv != "":
			if !slices.Contains(command.Env, c.caps.permissionEnv+"="+declared[0]) {
				c.Errorf("%s gives %q", c.launch.Permission, command.Env)
			}
		case len(declared) > 0 && !holdsRun(command.Args, declared):
			c.Errorf("%s gives %q, without %q", c.launch.Permission, command.Args, declared)
		case inForce != schema.PermissionBypass && holdsRun(command.Args, bypass) && !slices.Equal(declared, bypass),
			inForce != schema.PermissionBypass && mentions(command, "dangerously"):
			c.Errorf("%s bypasses permissions: %q", c.launch.Permission, command.Args)
		}
	}
	c.launch.Permission = "all"
	_, err := c.Prepare(c.launch)
	wantError(c.T, err, `mode "all"`)
}

func (c contract) resume() {
	first, second := c.prepare(), c.prepare()
	if id := first.Conversation; id != "" && (!c.caps.Resume || id == second.Conversation || !mentions(first, string(id))) {
		c.Errorf("two fresh launches give %+v and %+v", first, second)
	}
	if first.HistoryFile != "" && (c.caps.History == "" || !filepath.IsAbs(first.HistoryFile)) {
		c.Errorf("history %q is kept at %q", c.caps.History, first.HistoryFile)
	}
	if !c.caps.Resume {
		return
	}
	c.launch.Prompt, c.launch.Resume = "", "earlier-one"
	command := c.prepare()
	if !mentions(command, "earlier-one") || command.Conversation != "" && command.Conversation != "earlier-one" || slices.Contains(command.Args, "") {
		c.Errorf("a resume gives %+v", command)
	}
}

func (c contract) garbage() {
	for _, payload := range []string{
		"", "null", "[]", "{}", `{"hook_event_name":`, `{"hook_event_name":7,"session_id":{}}`, "\x00\xff", strings.Repeat("[", 1<<16),
		`{"hook_event_name":"Stop","session_id":"--yolo","sessionId":"--yolo","sessionID":"--yolo"}`,
	} {
		if event, _ := c.ReadHook(strings.NewReader(payload)); event.Conversation != "" || event.Kind != "" && !strings.Contains(payload, "Stop") {
			c.Errorf("%.40q is read as %+v", payload, event)
		}
	}
	for _, lines := range [][]string{nil, {""}, {"", "", ""}, {"\xff"}} {
		if look := c.ReadScreen("", lines); look == LookAsking || look == LookResting {
			c.Errorf("%q has look %d", lines, look)
		}
	}
}

func (c contract) worktree() {
	git := func(args ...string) string { return gitIn(c.T, c.launch.Dir, args...) }
	git("init")
	for _, name := range []string{".gitignore", ".gemini/settings.json", ".qwen/settings.json", "opencode.json"} {
		write(c.T, filepath.Join(c.launch.Dir, name), "{}\n")
	}
	git("add", ".")
	before := git("status", "--porcelain", "--untracked-files=all")
	c.launch.GitDirs = []string{filepath.Join(c.launch.Dir, ".git")}
	c.launch.Tools = toolsOf("s")
	if _, err := c.Prepare(c.launch); err != nil {
		c.Fatal(err)
	}
	if c.caps.Name == "aider" {
		write(c.T, c.launch.Dir+"/.aider.tags.cache.v4/cache.db", "")
	}
	if after := git("status", "--porcelain", "--untracked-files=all"); after != before {
		c.Errorf("git now sees:\n%s", after)
	}
}
