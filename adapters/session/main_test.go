//go:build linux || darwin

package session_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"kangentic/adapters"
	"kangentic/adapters/selfcall"
	"kangentic/adapters/session"
	"kangentic/schema"
)

// The test binary is also the supervisor, the hooks and the commands that agents run.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && !strings.HasPrefix(os.Args[1], "-") {
		if err := runCommand(context.Background(), os.Args[1], os.Args[2:]); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
		return
	}
	home, err := os.MkdirTemp("", "home")
	if err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(home) }()
	path := os.Getenv("PATH")
	os.Clearenv()
	for name, value := range map[string]string{
		"PATH": path, "HOME": home, "LANG": "C.UTF-8", "GORACE": "atexit_sleep_ms=0",
		"GIT_CONFIG_NOSYSTEM": "1",
	} {
		_ = os.Setenv(name, value)
	}
	// These tests wait far more than they compute.
	_ = flag.Set("test.parallel", "8")
	m.Run()
}

func runCommand(ctx context.Context, name string, args []string) error {
	own := schema.TaskID(os.Getenv(session.EnvTaskID))
	switch name {
	case selfcall.Command:
		return runSelfCall(ctx, os.Args[1:])
	case "react":
		return react(ctx, session.Open(args[0]), schema.TaskID(args[1]))
	case "activity":
		return session.Open(args[0]).Report(ctx, own, session.Activity(args[1]), strings.Join(args[2:], " "))
	case "stop-self":
		record, err := session.Open(args[0]).Stop(ctx, own, session.StopOptions{Reason: "moved"})
		fmt.Println("the terminal has gone")
		return errors.Join(err, os.WriteFile("survived", []byte(record.State), 0o600))
	case "start-other":
		_, err := session.Open(args[0]).Start(ctx, session.Spec{Task: schema.TaskID(args[1]), Dir: ".", Agent: shell("echo other; exec cat", "{{prompt}}")})
		return err
	case "daemonize":
		cmd := exec.Command(args[0], args[1:]...)
		cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
		return cmd.Start()
	case "paste-agent":
		return pasteAgent(ctx, args)
	}
	return fmt.Errorf("unknown command %q", name)
}

func runSelfCall(ctx context.Context, args []string) error {
	call, err := selfcall.Parse(args)
	if err != nil {
		return err
	}
	switch call := call.(type) {
	case selfcall.Hook:
		own := call.Session
		return session.Open(own.Dir).Hook(ctx, own.Task, own.ID, call.Rest, os.Stdin, session.Releaser{})
	case selfcall.Supervise:
		own := call.Session
		return session.Open(own.Dir).Supervise(ctx, own.Task, own.ID, loggingCallbacks(own.Dir))
	}
	return fmt.Errorf("the tests do not serve %q", args)
}

func loggingCallbacks(storeDir string) session.Callbacks {
	return session.Callbacks{
		Changed: func(r session.Record) {
			// A real callback runs git, so this one runs a process too.
			line := string(r.State) + " " + string(r.Conversation)
			_ = exec.Command("sh", "-c", `echo "$1" >>"$0"`, storeDir+".changes", line).Run()
		},
		Happened: func(h session.Happening) {
			if err := logHappening(storeDir, h); err != nil {
				fmt.Fprintln(os.Stderr, err)
			}
		},
	}
}

// fixture is a store and one task with a folder to work in.
type fixture struct {
	testing.TB
	*session.Store
	ctx      context.Context
	storeDir string
	task     schema.TaskID
	dir      string
	timing   session.Timing // of send and sendHeld
}

func newFixture(t *testing.T) *fixture {
	t.Helper()
	t.Parallel()
	return fixtureAt(t, filepath.Join(t.TempDir(), "s"), t.TempDir(), 30*time.Second)
}

func fixtureAt(t testing.TB, storeDir, dir string, limit time.Duration) *fixture {
	ctx, cancel := context.WithTimeout(t.Context(), limit)
	f := &fixture{t, session.Open(storeDir), ctx, storeDir, schema.NewTaskID(), dir, session.Now}
	t.Cleanup(func() {
		cancel()
		ctx := context.WithoutCancel(ctx)
		tasks, _ := f.Tasks()
		for _, task := range tasks {
			if t.Failed() {
				record, _, _ := f.Latest(task)
				screen, _ := f.Peek(ctx, task)
				t.Logf("record: %+v\nscreen:\n%s", record, screen)
			}
			_, _ = f.Stop(ctx, task, session.StopOptions{})
		}
		// Races and panics in a supervisor end up here.
		logs, _ := filepath.Glob(filepath.Join(storeDir, "tasks/*/*/supervisor.log"))
		for _, path := range logs {
			if text, _ := os.ReadFile(path); len(text) > 0 {
				t.Errorf("supervisor's log:\n%s", text)
			}
		}
	})
	return f
}

func shell(script string, args ...string) adapters.Installation {
	return adapters.Installation{Name: "script", Custom: true, Path: "/bin/sh", Args: append([]string{"-c", script, "sh"}, args...)}
}

// script is an agent whose prompt is "$1", and in which `k COMMAND` runs this binary on the store.
func (f *fixture) script(body string) session.Spec {
	self, err := os.Executable()
	f.check(err)
	prelude := fmt.Sprintf("K='%s'; k() { c=$1; shift; \"$K\" $c '%s' \"$@\"; }\n", self, f.storeDir)
	return session.Spec{Task: f.task, Dir: f.dir, Prompt: "<task>work</task>", Agent: shell(prelude+body, "{{prompt}}")}
}

func (f *fixture) check(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) start(spec session.Spec) session.Record {
	f.Helper()
	record, err := f.Start(f.ctx, spec)
	f.check(err)
	return record
}

func (f *fixture) stop() session.Record {
	f.Helper()
	record, err := f.Stop(f.ctx, f.task, session.StopOptions{})
	f.check(err)
	return record
}

func (f *fixture) latest() session.Record {
	f.Helper()
	record, _, err := f.Latest(f.task)
	f.check(err)
	return record
}

func (f *fixture) await(state schema.SessionState) session.Record {
	f.Helper()
	record, err := f.Wait(f.ctx, f.task, func(r session.Record) bool { return r.State == state })
	if err != nil {
		f.Fatalf("waiting for %s: %v", state, err)
	}
	return record
}

func (f *fixture) wantAnswer(want string) session.Record {
	f.Helper()
	record := f.await(schema.SessionIdle)
	if record.LastMessage != want || record.Reason != "" {
		f.Fatalf("idle with message %.200q and reason %q, want message %.200q", record.LastMessage, record.Reason, want)
	}
	return record
}

func (f *fixture) send(text string) {
	f.Helper()
	f.check(f.Send(f.ctx, f.task, text, f.timing, nil))
}

// sendHeld returns once the message is being held, with the reason and where its result will arrive.
func (f *fixture) sendHeld(ctx context.Context, text string) (string, <-chan error) {
	f.Helper()
	held, result := make(chan string, 1), make(chan error, 1)
	go func() { result <- f.Send(ctx, f.task, text, f.timing, func(reason string) { held <- reason }) }()
	select {
	case reason := <-held:
		return reason, result
	case err := <-result:
		f.Fatalf("the message was not held: %v", err)
		return "", nil
	}
}

func (f *fixture) eventually(what string, condition func() bool) {
	f.Helper()
	for !condition() {
		select {
		case <-f.ctx.Done():
			f.Fatalf("timed out waiting for %s", what)
		case <-time.After(10 * time.Millisecond):
		}
	}
}

func (f *fixture) awaitScreen(text string) (screen string) {
	f.Helper()
	f.eventually(fmt.Sprintf("%q on the screen", text), func() bool {
		screen, _ = f.Peek(f.ctx, f.task)
		return strings.Contains(screen, text)
	})
	return screen
}

// file waits for the agent to write something to a file in its folder.
func (f *fixture) file(name string) string {
	f.Helper()
	var data []byte
	f.eventually(name, func() bool {
		data, _ = os.ReadFile(filepath.Join(f.dir, name))
		return len(data) > 0
	})
	return strings.TrimSuffix(string(data), "\n")
}

// awaitGo, in a script, blocks the agent until letGo is called.
const awaitGo = "until [ -e go ]; do sleep 0.02; done; "

func (f *fixture) letGo() {
	f.Helper()
	f.check(os.WriteFile(filepath.Join(f.dir, "go"), nil, 0o600))
}

func (f *fixture) pid(name string) int {
	f.Helper()
	pid, err := strconv.Atoi(f.file(name))
	f.check(err)
	return pid
}

// alive counts a zombie as dead: a container's first process may never reap it.
func alive(pid int) bool {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	return syscall.Kill(pid, 0) == nil && !strings.Contains(string(stat), ") Z ")
}
