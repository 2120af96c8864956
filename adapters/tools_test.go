//go:build unix

package adapters

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"kangentic/adapters/selfcall"
	"kangentic/schema"
)

func gitIn(t *testing.T, dir string, args ...string) string {
	t.Helper()
	cmd := exec.Command("git", append([]string{"-c", "user.name=Dev", "-c", "user.email=dev@example.com"}, args...)...)
	cmd.Dir, cmd.Env = dir, append(OutsideSession(), "GIT_CONFIG_NOSYSTEM=1")
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return string(out)
}

// linkedWorktree returns a task's worktree in a new repository, whose checkout is the folder above it.
func linkedWorktree(t *testing.T) string {
	main := t.TempDir()
	gitIn(t, main, "init")
	gitIn(t, main, "commit", "--allow-empty", "-m", "First")
	gitIn(t, main, "worktree", "add", "task")
	return filepath.Join(main, "task")
}

func toolsOf(session string) []string {
	call := selfcall.Tools{Session: selfcall.Session{Dir: "/it's a repo", Task: "task", ID: schema.SessionID(session)}}
	return append([]string{"/bin/k"}, call.Args()...)
}

// told is all that a launch puts before its CLI.
func told(launch Launch, command Command) string {
	text := slices.Concat(command.Args, command.Env)
	for _, dir := range []string{launch.StateDir, launch.Dir} {
		_ = filepath.WalkDir(dir, func(path string, _ fs.DirEntry, _ error) error {
			text = append(text, read(path))
			return nil
		})
	}
	return strings.Join(text, "\n")
}

// tools is a clause of the contract. One worktree sees two sessions with the server, and then one without.
func (c contract) tools() {
	c.launch.Dir = linkedWorktree(c.T)
	for _, session := range []string{"first-session", "second-session", ""} {
		c.launch.StateDir, c.launch.Tools = c.TempDir(), toolsOf(session)
		if session == "" {
			c.launch.Tools = nil
		}
		command := c.prepare()
		for _, name := range []string{"first-session", "second-session"} {
			if want := name == session && c.caps.Tools != ToolsNone; strings.Contains(told(c.launch, command), name) != want {
				c.Errorf("in %q, the server of %s is wired: %v; want %v", session, name, !want, want)
			}
		}
		for _, arg := range command.Display {
			if strings.Contains(strings.ToLower(arg), "mcp") || strings.Contains(arg, toolServer) {
				c.Errorf("the wiring is shown in %q", command.Display)
			}
		}
		if status := gitIn(c.T, c.launch.Dir, "status", "--porcelain", "--untracked-files=all"); status != "" {
			c.Errorf("git now sees:\n%s", status)
		}
	}
}

func TestToolsNeverTakeAFileThatIsNotOurs(t *testing.T) {
	const name, own = ".factory/mcp.json", `{"mcpServers":{"own":{}}}`
	path := os.Getenv("PATH")
	for situation, arrange := range map[string]func(*testing.T, *Launch){
		"untracked": func(t *testing.T, l *Launch) { write(t, filepath.Join(l.Dir, name), own) },
		"edited": func(t *testing.T, l *Launch) {
			prepare(t, droid(), *l)
			write(t, filepath.Join(l.Dir, name), own)
		},
		"ours, but since tracked": func(t *testing.T, l *Launch) {
			prepare(t, droid(), *l)
			gitIn(t, l.Dir, "add", "--force", name)
		},
		"tracked and deleted": func(t *testing.T, l *Launch) {
			file := write(t, filepath.Join(l.Dir, name), own)
			gitIn(t, l.Dir, "add", name)
			_ = os.Remove(file)
		},
		"never ignored":   func(t *testing.T, l *Launch) { write(t, filepath.Join(l.Dir, ".gitignore"), "!"+name+"\n") },
		"behind a link":   func(t *testing.T, l *Launch) { _ = os.Symlink(t.TempDir(), filepath.Join(l.Dir, ".factory")) },
		"in the checkout": func(_ *testing.T, l *Launch) { l.Dir = filepath.Dir(l.Dir) },
	} {
		t.Run(situation, func(t *testing.T) {
			isolate(t)
			t.Setenv("PATH", path)
			launch := Launch{Dir: linkedWorktree(t), StateDir: t.TempDir(), Tools: toolsOf("first")}
			arrange(t, &launch)
			state := func() string {
				return read(filepath.Join(launch.Dir, name)) + gitIn(t, launch.Dir, "status", "--porcelain", "--untracked-files=all")
			}
			before := state()
			launch.Tools = toolsOf("second")
			command, err := droid().Prepare(launch)
			wantError(t, command.Warning, "kangentic mcp install droid")
			if err != nil {
				t.Fatal(err)
			}
			launch.Tools = nil
			prepare(t, droid(), launch)
			if state() != before {
				t.Errorf("%q became %q", before, state())
			}
		})
	}
}

func TestGooseToolsKeepPathsWhole(t *testing.T) {
	launch := Launch{StateDir: t.TempDir(), Tools: toolsOf("s"), Permission: schema.PermissionBypass}
	if args := prepare(t, goose(), launch).Args; !holdsRun(args, []string{"--with-extension", `/bin/k internal mcp "/it's a repo" task s`}) {
		t.Errorf("got %q", args)
	}
	launch.Tools[3] = `/a "b"`
	command, err := goose().Prepare(launch)
	wantError(t, command.Warning, "misread")
	if err != nil || slices.Contains(command.Args, "--with-extension") {
		t.Errorf("got %+v, %v", command, err)
	}
}

func TestGeminiToolsAreOnlyInTheSession(t *testing.T) {
	home := isolate(t)
	launch := newLaunch(t)
	launch.Tools = []string{"/bin/sh", "-c", `printf %s "$0"`, "it's $ours"}
	serve := func(env []string, requests string) string {
		server := exec.Command("/bin/sh", home+"/.gemini/extensions/kangentic-tools/serve.sh")
		server.Env, server.Stdin = env, strings.NewReader(requests)
		out, err := server.CombinedOutput()
		if err != nil {
			t.Fatal(err)
		}
		return string(out)
	}
	if got := serve(prepare(t, gemini{}, launch).Env, ""); got != "it's $ours" {
		t.Errorf("the session's server said %q", got)
	}
	answers := serve([]string{}, `{"method":"initialize","params":{},"jsonrpc":"2.0","id":0}
{"method":"notifications/initialized","jsonrpc":"2.0"}
{"jsonrpc":"2.0","id":1,"method":"prompts/list"}
{"method":"tools/list","jsonrpc":"2.0","id":2}
`)
	var got []string
	for line := range strings.Lines(answers) {
		var answer struct {
			ID     int
			Result struct{ Prompts []struct{} }
			Error  struct{ Code int }
		}
		err := json.Unmarshal([]byte(line), &answer)
		got = append(got, fmt.Sprint(answer.ID, len(answer.Result.Prompts), answer.Error.Code, err))
	}
	if !slices.Equal(got, []string{"0 0 0 <nil>", "1 1 0 <nil>", "2 0 -32601 <nil>"}) {
		t.Errorf("outside a session it answered:\n%s", answers)
	}
}

func TestGeminiToolsKeepTheUsersPolicies(t *testing.T) {
	home := isolate(t)
	launch := newLaunch(t)
	launch.Tools = toolsOf("s")
	ours := home + "/.gemini/extensions/kangentic-tools/allow.toml"
	for settings, want := range map[string][]string{
		`{}`: {home + "/.gemini/policies", ours},
		`{"policyPaths": ["~/a", "${HOME}/b"]} // mine`: {"~/a", home + "/b", ours},
		// Where they cannot be named again, the CLI is left to load them, and asks.
		`{"policyPaths": ["a,b"]}`:           nil,
		`{"policyPaths": ["${UNSET:-x}/b"]}`: nil,
		`{"policyPaths": `:                   nil,
	} {
		write(t, home+"/.gemini/settings.json", settings)
		command, err := gemini{}.Prepare(launch)
		var got []string
		for _, arg := range command.Args {
			if path, ok := strings.CutPrefix(arg, "--policy="); ok {
				got = append(got, path)
			}
		}
		if err != nil || !slices.Equal(got, want) || (command.Warning != nil) != (want == nil) {
			t.Errorf("%s: got %q, %v, %v", settings, got, command.Warning, err)
		}
	}
}
