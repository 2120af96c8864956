//go:build realagents && linux

package session_test

import (
	"bufio"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"kangentic/adapters"
	"kangentic/adapters/session"
	"kangentic/schema"
)

// These tests run the real CLIs against cmd/modelstub, inside its isolated.sh.

type realAgent struct {
	name schema.AgentName
	// asks is a directive that makes the CLI ask for permission to run a command.
	asks    string
	approve string // the key that gives it
	history string // the folder under HOME that holds its conversations
	// commits is a permission mode in which it can commit, unasked or not.
	commits   schema.PermissionMode
	dialog    string   // what its permission prompt shows
	interrupt []string // the keys that interrupt a turn
}

// realAgentDefaults fills in what most CLIs have in common.
func realAgentDefaults(a realAgent) realAgent {
	a.asks, a.approve, a.dialog = cmp.Or(a.asks, "STUB run: %s"), cmp.Or(a.approve, "\r"), cmp.Or(a.dialog, "1. Yes")
	a.commits = cmp.Or(a.commits, schema.PermissionDefault)
	if a.interrupt == nil {
		a.interrupt = []string{"\x1b"}
	}
	return a
}

// eachRealAgent runs the test with the named CLIs, or with all of them.
func eachRealAgent(t *testing.T, test func(*realFixture), only ...schema.AgentName) {
	for _, agent := range []realAgent{
		{name: "claude", history: ".claude/projects"},
		{
			name: "codex", history: ".codex/sessions", approve: "y", commits: schema.PermissionAcceptEdits,
			asks: `STUB tool: exec_command {"cmd":"%s","sandbox_permissions":"require_escalated","justification":"test"}`,
		},
		{name: "gemini", history: ".gemini/tmp", dialog: "1. Allow once"},
		{name: "qwen", history: ".qwen/projects"},
		{name: "opencode", history: ".local/share/opencode", dialog: "Allow once", interrupt: []string{"\x1b", "\x1b"}},
		{name: "copilot", history: ".copilot/session-state", interrupt: []string{"\x03"}},
	} {
		if only == nil || slices.Contains(only, agent.name) {
			t.Run(string(agent.name), func(t *testing.T) { test(newRealFixture(t, agent)) })
		}
	}
}

type realFixture struct {
	*fixture
	realAgent
	spec     session.Spec
	requests string
}

func run(t testing.TB, dir, program string, args ...string) string {
	t.Helper()
	cmd := exec.Command(program, args...)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s %v: %v\n%s", program, args, err, out)
	}
	return strings.TrimSpace(string(out))
}

func requireIsolation(t *testing.T) {
	interfaces, err := net.Interfaces()
	if err != nil {
		t.Fatal(err)
	}
	for _, i := range interfaces {
		if i.Flags&net.FlagUp != 0 && i.Flags&net.FlagLoopback == 0 {
			t.Fatalf("network interface %s is up; run this under cmd/modelstub/isolated.sh", i.Name)
		}
	}
}

func startStub(t *testing.T, log string) (url string) {
	stub := exec.Command("modelstub", "-log", log)
	out, err := stub.StdoutPipe()
	if err == nil {
		err = stub.Start()
	}
	if err != nil {
		t.Fatalf("%v; build cmd/modelstub onto PATH", err)
	}
	t.Cleanup(func() { _, _ = stub.Process.Kill(), stub.Wait() })
	if url, err = bufio.NewReader(out).ReadString('\n'); err != nil {
		t.Fatal(err)
	}
	return strings.TrimSpace(url)
}

func newRealFixture(t *testing.T, agent realAgent) *realFixture {
	requireIsolation(t)
	agent = realAgentDefaults(agent)
	// Copilot CLI unpacks 235 MB into its cache, so the tests share one.
	t.Setenv("XDG_CACHE_HOME", filepath.Join(os.Getenv("HOME"), ".cache"))
	root := t.TempDir()
	requests := filepath.Join(root, "requests.jsonl")
	env := run(t, ".", "sh", "../../cmd/modelstub/agent-env.sh", string(agent.name), filepath.Join(root, "home"), startStub(t, requests))
	for _, entry := range strings.Split(env, "\n") {
		name, value, _ := strings.Cut(entry, "=")
		t.Setenv(name, value)
	}

	repo := filepath.Join(root, "it's a repo")
	worktree := filepath.Join(repo, ".gitboard/worktrees/task")
	run(t, root, "git", "init", "-q", repo)
	run(t, repo, "git", "config", "user.name", "Dev One")
	run(t, repo, "git", "config", "user.email", "one@example.com")
	run(t, repo, "git", "commit", "-q", "--allow-empty", "-m", "First")
	run(t, repo, "git", "worktree", "add", "-q", "-b", "task", worktree)

	f := fixtureAt(t, filepath.Join(repo, ".git/kangentic/sessions"), worktree, 3*time.Minute)
	installed, err := adapters.Catalog{}.Detect(f.ctx, agent.name)
	f.check(err)
	return &realFixture{f, agent, session.Spec{
		Task: f.task, Agent: installed, Dir: worktree, Permission: schema.PermissionDefault,
		GitDirs: []string{filepath.Join(repo, ".git"), filepath.Join(repo, ".git/worktrees/task")},
	}, requests}
}

func (f *realFixture) begin(directives ...string) {
	f.spec.Prompt = "<task>\n" + strings.Join(directives, "\n") + "\n</task>"
	f.spec.Resume = f.start(f.spec).ID
}

type modelRequest struct {
	Model                  string
	User, Assistant, Tools []string
}

// lastRequest returns the conversation as the model last saw it.
func (f *realFixture) lastRequest() (last modelRequest) {
	data, _ := os.ReadFile(f.requests)
	for line := range strings.Lines(string(data)) {
		var request modelRequest
		if json.Unmarshal([]byte(line), &request) == nil && len(request.Tools) > 0 {
			last = request
		}
	}
	return last
}

func (f *realFixture) wantSeenOnce(text string) {
	f.Helper()
	if n := strings.Count(strings.Join(f.lastRequest().User, "\n"), text); n != 1 {
		f.Errorf("the model saw %.80q %d times", text, n)
	}
}

func (f *realFixture) press(keys string) {
	p := f.attach()
	p.types(keys)
	p.detach()
}

// answerDialog presses a key once the dialog has been drawn, which is after its hook.
func (f *realFixture) answerDialog(key string) {
	f.await(schema.SessionWaiting)
	f.awaitScreen(f.dialog)
	p := f.attach()
	defer p.detach()
	var pressed time.Time
	f.eventually("the dialog to close", func() bool {
		if !f.latest().State.Live() {
			return true // what was allowed has ended the session, perhaps before a redraw
		}
		if screen, _ := f.Peek(f.ctx, f.task); !strings.Contains(screen, f.dialog) {
			return f.latest().State != schema.SessionWaiting // or it is only redrawing at the new size
		}
		// A dialog ignores keys for its first moments, but a key too many lands in the input box.
		if time.Since(pressed) > 3*time.Second {
			p.types(key)
			pressed = time.Now()
		}
		return false
	})
}

func TestRealConversation(t *testing.T) {
	eachRealAgent(t, func(f *realFixture) {
		f.begin("STUB say: first answer")
		first := f.wantAnswer("first answer")
		if first.Conversation == "" || first.Turns != 1 {
			f.Fatalf("after the first turn: %+v", first)
		}
		f.eventually("the answer in the history file", func() bool {
			history, _ := os.ReadFile(first.HistoryFile)
			return strings.Contains(string(history), `"first answer"`)
		})

		// Its first line looks like a menu's entry once it is in the input box.
		lines := "1. first line\n" + strings.Repeat("one more line\n", 10) + "STUB say: second answer"
		f.send(lines)
		f.wantAnswer("second answer")
		f.wantSeenOnce(lines)

		f.send(fmt.Sprintf(f.asks, "touch approved") + "\nSTUB say: third answer")
		if reason := f.await(schema.SessionWaiting).Reason; !strings.Contains(reason, "permission") {
			f.Errorf("waiting because %q", reason)
		}
		_, result := f.sendHeld(f.ctx, "STUB say: held answer")
		f.awaitScreen(f.dialog)
		if _, err := os.Stat(filepath.Join(f.dir, "approved")); err == nil || f.latest().State != schema.SessionWaiting {
			f.Fatal("the message answered the permission prompt")
		}
		f.answerDialog(f.approve)
		f.check(<-result)
		f.wantAnswer("held answer")
		f.wantSeenOnce("STUB say: held answer")
		_, err := os.Stat(filepath.Join(f.dir, "approved"))
		f.check(err)

		f.stop()
		f.spec.Model, f.spec.Effort = "another-model", "low"
		if f.name == "opencode" {
			f.spec.Model = "stub/another-model"
		}
		f.start(f.spec)
		if resumed := f.wantAnswer("held answer"); resumed.ID != first.ID || resumed.Conversation != first.Conversation || resumed.Turns != 4 {
			f.Fatalf("resumed as %+v", resumed)
		}
		f.send("STUB say: after the resume")
		f.wantAnswer("after the resume")
		f.wantSeenOnce("<task>")
		if seen := f.lastRequest(); !slices.Contains(seen.Assistant, "first answer") || seen.Model != "another-model" {
			f.Errorf("after the resume, model %s saw the replies %q", seen.Model, seen.Assistant)
		}
	})
}

func TestRealCommitInTheWorktree(t *testing.T) {
	eachRealAgent(t, func(f *realFixture) {
		f.spec.Permission = f.commits
		f.begin("STUB note: not the answer", "STUB run: echo hello > hello.txt && git add hello.txt && git commit -m Greet", "STUB say: committed")
		if f.commits == schema.PermissionDefault {
			f.answerDialog(f.approve)
		}
		f.wantAnswer("committed")
		subject, status := run(f.TB, f.dir, "git", "log", "-1", "--format=%s"), run(f.TB, f.dir, "git", "status", "--porcelain")
		if subject != "Greet" || status != "" {
			f.Errorf("the last commit is %q, and the status %q", subject, status)
		}
	})
}

func TestRealTurnsThatEndWithoutAnAnswer(t *testing.T) {
	eachRealAgent(t, func(f *realFixture) {
		cutShort := func() {
			f.Helper()
			if record := f.await(schema.SessionIdle); record.Reason == "" || record.Turns != 0 {
				f.Fatalf("a turn that was cut short left %+v", record)
			}
		}
		f.begin("STUB fail: 400")
		cutShort()

		f.send(fmt.Sprintf(f.asks, "touch refused"))
		f.answerDialog("\x1b")
		cutShort()

		f.send("STUB sleep: 60s")
		f.eventually("the request", func() bool { return strings.Contains(strings.Join(f.lastRequest().User, ""), "STUB sleep") })
		for i, key := range f.interrupt {
			if i > 0 {
				f.awaitScreen("again to interrupt")
			}
			f.press(key)
		}
		cutShort()

		f.send("STUB say: recovered")
		f.wantAnswer("recovered")
		if prompts := f.lastRequest().User; slices.ContainsFunc(prompts, func(p string) bool { return strings.Contains(p, "60sSTUB") }) {
			f.Error("the message was joined to the interrupted one")
		}
	})
}

func TestRealLostConversationAndLongPrompt(t *testing.T) {
	eachRealAgent(t, func(f *realFixture) {
		f.begin("STUB say: first answer")
		lost := f.wantAnswer("first answer").Conversation
		f.stop()
		f.check(os.RemoveAll(filepath.Join(os.Getenv("HOME"), f.history)))

		long := strings.Repeat("a line of a very long description\n", 5000)
		f.begin(long, "STUB say: started over")
		if f.await(schema.SessionIdle).Conversation == lost {
			f.Error("the lost conversation is still on the record")
		}
		// Copilot saves a long paste to a file and names that to the model, if it gets there before the Enter.
		saved := regexp.MustCompile(`<pasted_content file="([^"]+)"`).FindStringSubmatch(strings.Join(f.lastRequest().User, "\n"))
		if saved == nil {
			f.wantAnswer("started over")
			f.wantSeenOnce(long)
		} else if text, err := os.ReadFile(saved[1]); strings.Count(string(text), long) != 1 {
			f.Errorf("%s does not hold the prompt once (%v)", saved[1], err)
		}
	})
}

func TestRealMessagesStayText(t *testing.T) {
	eachRealAgent(t, func(f *realFixture) {
		f.begin("STUB say: ready")
		f.wantAnswer("ready")
		f.send("/nosuchcommand")
		for _, text := range []string{"!touch ran", "/etc/hosts is wrong", "it costs $amount", "ask @someone"} {
			f.send(text)
			f.wantAnswer("stub: done")
			if prompts := f.lastRequest().User; !slices.ContainsFunc(prompts, func(p string) bool { return strings.HasSuffix(strings.TrimSpace(p), text) }) {
				f.Errorf("the model did not get %q as it was", text)
			}
		}
		if _, err := os.Stat(filepath.Join(f.dir, "ran")); err == nil {
			f.Error("a message ran as a shell command")
		}
	})
}

func TestRealBackgroundCommandDoesNotHoldMessages(t *testing.T) {
	eachRealAgent(t, func(f *realFixture) {
		f.spec.Permission = schema.PermissionAcceptEdits
		f.begin(map[schema.AgentName]string{
			"claude": `STUB tool: Bash {"command":"sleep 600","run_in_background":true}`,
			"codex":  `STUB tool: exec_command {"cmd":"sleep 600","yield_time_ms":250}`,
		}[f.name], "STUB say: left it running")
		f.wantAnswer("left it running")
		f.send("STUB say: next")
		f.wantAnswer("next")
		f.stop()
		commands, _ := filepath.Glob("/proc/*/cmdline")
		for _, path := range commands {
			if command, _ := os.ReadFile(path); string(command) == "sleep\x00600\x00" {
				f.Error("the background command outlived the session")
			}
		}
	}, "claude", "codex")
}

func TestRealOwnHooksStillRun(t *testing.T) {
	const command = "echo ran >own-hook"
	eachRealAgent(t, func(f *realFixture) {
		path := filepath.Join(os.Getenv("HOME"), ".claude/settings.json")
		text := fmt.Sprintf(`{"hooks":{"Stop":[{"hooks":[{"type":"command","command":%q}]}]}}`, command)
		if f.name == "codex" {
			path = filepath.Join(os.Getenv("HOME"), ".codex/config.toml")
			hash := sha256.Sum256([]byte(`{"event_name":"stop","hooks":[{"async":false,"command":"` + command + `","timeout":600,"type":"command"}]}`))
			text = fmt.Sprintf("[hooks]\nStop=[{hooks=[{type='command',command=%q}]}]\n[hooks.state.%q]\ntrusted_hash='sha256:%x'\n",
				command, path+":stop:0:0", hash)
		}
		existing, _ := os.ReadFile(path)
		f.check(os.MkdirAll(filepath.Dir(path), 0o700))
		f.check(os.WriteFile(path, append(existing, text...), 0o600))
		f.begin("STUB say: answer")
		f.wantAnswer("answer")
		f.file("own-hook")
	}, "claude", "codex")
}

func TestRealAgentStopsItsOwnSession(t *testing.T) {
	eachRealAgent(t, func(f *realFixture) {
		self, err := os.Executable()
		f.check(err)
		script := filepath.Join(f.TempDir(), "move")
		f.check(os.WriteFile(script, fmt.Appendf(nil, "%q stop-self %q\n", self, f.storeDir), 0o600))
		f.begin(fmt.Sprintf(f.asks, "sh "+script))
		f.answerDialog(f.approve)
		if state := f.file("survived"); state != string(schema.SessionSuspended) {
			f.Errorf("Stop returned a session that is %s", state)
		}
	})
}
