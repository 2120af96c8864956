package cli

import (
	"encoding/json"
	"io"
	"strconv"
	"strings"
	"testing"
	"time"

	"kangentic/adapters/selfcall"
	"kangentic/cmd/internal/cli/env"
	"kangentic/gitboard/home"
	"kangentic/gitboard/repo/gittest"
	"kangentic/hooks"
)

func TestMain(m *testing.M) { gittest.Main(m) }

type outcome struct {
	code   int
	stdout string
	stderr string
}

// runOn runs a command in this process, with whatever system leaves out captured or fixed.
func runOn(system env.System, args ...string) outcome {
	var stdout, stderr strings.Builder
	if system.Stdout == nil {
		system.Stdout = &stdout
	}
	system.Stderr = &stderr
	if system.Now == nil {
		system.Now = time.Now
	}
	code := run(system, args)
	return outcome{code: code, stdout: stdout.String(), stderr: stderr.String()}
}

func mustRun(t *testing.T, args ...string) string {
	t.Helper()
	got := runOn(env.System{}, args...)
	if got.code != exitDone {
		t.Fatalf("%q: %+v", args, got)
	}
	return got.stdout
}

// enterBoard makes a repository with a board the current folder.
func enterBoard(t *testing.T) {
	t.Helper()
	t.Chdir(gittest.Init(t).Path)
	mustRun(t, "init", "--template", "minimal")
}

func TestWrongUsageExitsWith2(t *testing.T) {
	enterBoard(t)
	const hyphen = " (put `--` before text that starts with a hyphen)"
	for _, test := range []struct{ args, message, command string }{
		{"lst", `unknown command "lst" (did you mean list?)`, "kangentic"},
		{"show", "too few arguments for `kangentic show TASK`", "kangentic show"},
		{"add --nope", "unknown flag: --nope", "kangentic add"},
		{"add -1", "unknown shorthand flag: '1' in -1" + hyphen, "kangentic add"},
		{"add ---", "bad flag syntax: ---" + hyphen, "kangentic add"},
		{"move a --top --after b", "give only one of --after and --top", "kangentic move"},
		{"pr a --title b --unlink", "give only one of --title and --unlink", "kangentic pr"},
		{"move --top --bottom", "too few arguments for `kangentic move TASK [COLUMN]`", "kangentic move"},
		{"notifications all", "unknown argument \"all\"; put `clear` before what is to be cleared", "kangentic notifications"},
		{"comment a", "give either TEXT or -F FILE", "kangentic comment"},
	} {
		want := outcome{code: exitUsage, stderr: "kangentic: " + test.message + "; see `" + test.command + " --help`\n"}
		if got := runOn(env.System{}, strings.Fields(test.args)...); got != want {
			t.Errorf("%s:\n got %+v\nwant %+v", test.args, got, want)
		}
	}
}

func TestFailureExitsWith1(t *testing.T) {
	enterBoard(t)
	// The second name holds cobra's words for flags that exclude each other.
	for _, name := range []string{"missing", "none of the others can be; x"} {
		got := runOn(env.System{}, "show", name)
		if got.code != exitFailed || got.stdout != "" || !strings.Contains(got.stderr, strconv.Quote(name)) {
			t.Errorf("show %q: %+v", name, got)
		}
		if strings.Contains(got.stderr, "--help") {
			t.Errorf("a failure points at the help: %s", got.stderr)
		}
	}
}

type brokenPipe struct{}

func (brokenPipe) Write([]byte) (int, error) { return 0, io.ErrClosedPipe }

func TestLostOutputIsAFailure(t *testing.T) {
	want := outcome{code: exitFailed, stderr: "kangentic: " + io.ErrClosedPipe.Error() + "\n"}
	if got := runOn(env.System{Stdout: brokenPipe{}}, "version"); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

// An agent reads exit code 2 from a hook as "block this action".
func TestHookWithoutASessionDoesNotBlockTheAgent(t *testing.T) {
	sessions := home.Clone{GitDir: t.TempDir()}.Sessions()
	gone := selfcall.Session{Dir: sessions, Task: "gone", ID: "gone"}
	call := selfcall.Hook{Session: gone, Rest: []string{"claude", "--x"}}
	if got := runOn(env.System{Stdin: strings.NewReader("not JSON")}, call.Args()...); got.code == exitUsage {
		t.Errorf("got %+v", got)
	}
}

func TestInternalCalls(t *testing.T) {
	outside := selfcall.Advance{Board: home.Clone{GitDir: t.TempDir()}.Board()}
	if got := runOn(env.System{}, outside.Args()...); got.code != exitFailed {
		t.Errorf("a call that fails: %+v", got)
	}
	if got := runOn(env.System{}, selfcall.Command, "advance"); got.code != exitUsage {
		t.Errorf("a call with too few arguments: %+v", got)
	}
}

func TestTextComesFromStdinAndDataGoesToStdout(t *testing.T) {
	enterBoard(t)
	added := runOn(env.System{Stdin: strings.NewReader("From a pipe.")}, "add", "Write it", "-F", "-", "-l", "docs")
	if added.code != exitDone || !strings.HasSuffix(added.stdout, "\"Write it\" to To Do.\n") {
		t.Fatalf("add: %+v", added)
	}
	var task hooks.Detail
	if err := json.Unmarshal([]byte(mustRun(t, "show", "write", "--json")), &task); err != nil {
		t.Fatal(err)
	}
	if task.Description != "From a pipe." {
		t.Errorf("the description is %q", task.Description)
	}
	want := task.ShortID + "  To Do  Write it  [docs]\n"
	if got := mustRun(t, "list"); got != want {
		t.Errorf("list prints %q, want %q", got, want)
	}
	noMatch := outcome{stderr: "No task matches.\n"}
	if got := runOn(env.System{}, "search", "zebra"); got != noMatch {
		t.Errorf("search gives %+v, want %+v", got, noMatch)
	}
}

func TestOnlyYesAnswersWithoutATerminal(t *testing.T) {
	enterBoard(t)
	mustRun(t, "add", "Keep me")
	if got := runOn(env.System{}, "discard"); got.code != exitFailed || !strings.Contains(got.stderr, "pass --yes") {
		t.Fatalf("discard: %+v", got)
	}
	if !strings.Contains(mustRun(t, "list"), "Keep me") {
		t.Fatal("the task was discarded with no answer")
	}
	mustRun(t, "discard", "--yes")
	if left := mustRun(t, "list"); left != "" {
		t.Errorf("left after --yes: %s", left)
	}
}

func TestAuthorizeCountsFromTheInjectedClock(t *testing.T) {
	enterBoard(t)
	var list hooks.Authorization
	if err := json.Unmarshal([]byte(mustRun(t, "authorize", "go test", "--for", "1h", "--json")), &list); err != nil {
		t.Fatal(err)
	}
	clock := func() time.Time { return list.Until.Add(-90 * time.Second) }
	if got := runOn(env.System{Now: clock}, "authorize"); !strings.Contains(got.stdout, "(1m30s from now)") {
		t.Errorf("got %+v", got)
	}
}
