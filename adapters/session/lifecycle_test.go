//go:build linux || darwin

package session_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"kangentic/adapters/session"
	"kangentic/schema"
)

func (f *fixture) changes() string {
	data, _ := os.ReadFile(f.storeDir + ".changes")
	return strings.Join(strings.Fields(string(data)), " ")
}

func TestExitIsRecorded(t *testing.T) {
	for script, want := range map[string]struct {
		state schema.SessionState
		code  int
	}{
		"exit 0":                       {schema.SessionExited, 0},
		"k activity done fine; exit 7": {schema.SessionFailed, 7},
		"kill -9 $$":                   {schema.SessionFailed, 137},
	} {
		t.Run(script, func(t *testing.T) {
			f := newFixture(t)
			f.start(f.script(`printf '\033[1m%s\033[m\n' "$1"; ` + script))
			record, err := f.Wait(f.ctx, f.task, func(session.Record) bool { return false })
			if !errors.Is(err, session.ErrNotLive) || record.State != want.state || *record.ExitCode != want.code {
				t.Fatalf("got %+v, %v", record, err)
			}
			if screen := f.awaitScreen(""); screen != "<task>work</task>" || record.LastOutput != screen || record.Command[0] != "/bin/sh" {
				t.Errorf("screen %q, record %+v", screen, record)
			}
			if got := f.changes(); got != "running "+string(want.state) {
				t.Errorf("callbacks: %q", got)
			}
		})
	}
}

func TestNothingRunning(t *testing.T) {
	f := newFixture(t)
	_, stopErr := f.Stop(f.ctx, f.task, session.StopOptions{})
	_, peekErr := f.Peek(f.ctx, f.task)
	_, waitErr := f.Wait(f.ctx, f.task, func(session.Record) bool { return true })
	_, attachErr := f.Attach(f.ctx, f.task, os.Stdin, os.Stdout)
	for i, err := range []error{
		stopErr, peekErr, waitErr, attachErr, f.Send(f.ctx, f.task, "x", session.WhenIdle, nil), f.Report(f.ctx, f.task, session.ActivityDone, ""),
	} {
		if !errors.Is(err, session.ErrNotLive) {
			t.Errorf("call %d: %v", i, err)
		}
	}
	if swept, err := f.Sweep(); err != nil || swept != nil {
		t.Errorf("swept %v, %v", swept, err)
	}
	if _, err := os.Stat(f.storeDir); err == nil {
		t.Error("reading created the store")
	}
}

func TestFailedStartChangesNothing(t *testing.T) {
	f := newFixture(t)
	broken := f.script("")
	broken.Agent.Path = filepath.Join(f.dir, "missing")
	if _, err := f.Start(f.ctx, broken); err == nil || !strings.Contains(err.Error(), broken.Agent.Path) {
		t.Fatalf("got %v", err)
	}
	if debris, _ := filepath.Glob(f.storeDir + "/*/*"); debris != nil {
		t.Errorf("left behind: %v", debris)
	}

	f.start(f.script("exec cat"))
	before := f.stop()
	if _, err := f.Start(f.ctx, broken); err == nil {
		t.Fatal("a missing program started")
	}
	if history, _ := f.History(f.task); len(history) != 1 || history[0].ID != before.ID || !history[0].UpdatedAt.Equal(before.UpdatedAt) {
		t.Errorf("history is %+v", history)
	}
}

func TestOneOfManyStartsWinsWhileOthersSweep(t *testing.T) {
	f := newFixture(t)
	spec := f.script("exec cat")
	done, results := make(chan struct{}), make(chan error, 6)
	var sweepers sync.WaitGroup
	for range 2 {
		sweepers.Go(func() {
			for {
				select {
				case <-done:
					return
				case <-time.After(time.Millisecond):
				}
				if swept, err := f.Sweep(); swept != nil || err != nil {
					t.Errorf("swept %+v, %v", swept, err)
				}
			}
		})
	}
	for range cap(results) {
		go func() {
			_, err := f.Start(f.ctx, spec)
			results <- err
		}()
	}
	started := 0
	for range cap(results) {
		if err := <-results; err == nil {
			started++
		} else if !errors.Is(err, session.ErrLive) {
			t.Error(err)
		}
	}
	f.stop()
	close(done)
	sweepers.Wait()
	if started != 1 {
		t.Errorf("%d sessions started", started)
	}
}

func TestResumeKeepsTheSessionAndHistoryKeepsTheOthers(t *testing.T) {
	f := newFixture(t)
	spec := f.script(`k activity done "$1"; exec cat`)
	first := f.start(spec)
	f.wantAnswer(spec.Prompt)
	paused, err := f.Stop(f.ctx, f.task, session.StopOptions{Reason: "lunch", Paused: true})
	if err != nil || paused.State != schema.SessionSuspended || paused.Reason != "lunch" || !paused.Paused || paused.ExitCode != nil {
		t.Fatalf("got %+v, %v", paused, err)
	}
	if got := f.changes(); got != "running suspended" {
		t.Errorf("callbacks by the time Stop returned: %q", got)
	}
	second := f.start(spec)
	f.stop()

	spec.Resume, spec.Prompt = first.ID, "again"
	f.start(spec)
	if resumed := f.wantAnswer("again"); resumed.ID != first.ID || resumed.Turns != 2 || resumed.Paused {
		t.Errorf("resumed as %+v", resumed)
	}
	if history, err := f.History(f.task); err != nil || len(history) != 2 || history[0].ID != second.ID || history[1].ID != first.ID {
		t.Errorf("history is %+v, %v", history, err)
	}
}

const spawnDescendants = `
sleep 600 & echo $! >child
"$K" daemonize sh -c 'echo $$ >daemon; exec sleep 600'
echo $PPID >supervisor; echo $$ >agent
`

func TestStopEndsDescendantsAndNothingElse(t *testing.T) {
	f := newFixture(t)
	bystander := exec.Command("sleep", "600")
	other := schema.NewTaskID()
	record := f.start(f.script(spawnDescendants + fmt.Sprintf(`
		[ "$(uname)" = Linux ] && bare='env -i'
		"$K" daemonize $bare /bin/sh -c 'trap "" TERM HUP; echo $$ >stubborn; exec sleep 600'
		k start-other %s; trap 'echo yes >graceful; exit' TERM; echo yes >ready; wait`, other)))
	bystander.Env = []string{session.EnvTaskID + "=" + string(f.task), session.EnvSessionID + "=" + string(record.ID)}
	f.check(bystander.Start())
	defer func() { _, _ = bystander.Process.Kill(), bystander.Wait() }()
	f.file("ready")
	pids := []int{f.pid("agent"), f.pid("child"), f.pid("daemon"), f.pid("stubborn")}

	f.stop()
	if i := slices.IndexFunc(pids, alive); i >= 0 {
		t.Errorf("descendant %d survived", i)
	}
	f.file("graceful")
	if !alive(bystander.Process.Pid) {
		t.Error("a bystander was ended")
	}
	f.check(f.Send(f.ctx, other, "still there", session.Now, nil))
}

func TestAgentStopsItsOwnSession(t *testing.T) {
	f := newFixture(t)
	f.start(f.script(spawnDescendants + `trap 'kill -9 0' TERM HUP; k stop-self | cat & wait`))
	if state := f.file("survived"); state != "suspended" || alive(f.pid("agent")) || alive(f.pid("child")) {
		t.Errorf("the session is %s", state)
	}
}

func TestKilledSupervisorIsSweptOnce(t *testing.T) {
	f := newFixture(t)
	spec := f.script(spawnDescendants + "exec cat")
	spec.Resume = f.start(spec).ID
	supervisor, daemon := f.pid("supervisor"), f.pid("daemon")
	record, err := f.Wait(f.ctx, f.task, func(r session.Record) bool {
		if r.State.Live() {
			_ = syscall.Kill(supervisor, syscall.SIGKILL)
		}
		return false
	})
	if !errors.Is(err, session.ErrNotLive) || record.State != schema.SessionSuspended {
		t.Fatalf("Wait gave %+v, %v", record, err)
	}
	f.eventually("the supervisor to go", func() bool { return syscall.Kill(supervisor, 0) != nil })

	results := make(chan []session.Record, 4)
	for range cap(results) {
		go func() {
			swept, err := f.Sweep()
			if err != nil {
				t.Error(err)
			}
			results <- swept
		}()
	}
	swept := slices.Concat(<-results, <-results, <-results, <-results)
	if len(swept) != 1 || swept[0].Reason == "" || f.latest().State != schema.SessionSuspended || alive(daemon) {
		t.Errorf("swept %+v; the daemon is alive: %v", swept, alive(daemon))
	}
	f.start(spec)
}

func TestSupervisorToldToEndSuspends(t *testing.T) {
	f := newFixture(t)
	f.start(f.script(spawnDescendants + "exec cat"))
	daemon := f.pid("daemon")
	f.check(syscall.Kill(f.pid("supervisor"), syscall.SIGTERM))
	f.await(schema.SessionSuspended)
	if alive(daemon) {
		t.Error("a descendant survived")
	}
}

func TestReportedFailureEndsTheSession(t *testing.T) {
	f := newFixture(t)
	spec := f.script("echo $$ >agent; exec cat")
	f.start(spec)
	agent := f.pid("agent")
	f.check(f.Report(f.ctx, f.task, session.ActivityFailed, "no \x1b[2Jdisk"))
	if record := f.latest(); record.State != schema.SessionFailed || record.Reason != "no ␛[2Jdisk" {
		t.Errorf("got %+v", record)
	}
	f.start(spec)
	if alive(agent) {
		t.Error("two agents run for one task")
	}
}

func TestAgentEnvironment(t *testing.T) {
	for _, name := range []string{"GIT_DIR", "GIT_INDEX_FILE", "CLAUDECODE", "CODEX_THREAD_ID", session.EnvTaskID, "TERM", "KEPT"} {
		t.Setenv(name, "outer")
	}
	f := fixtureAt(t, filepath.Join(t.TempDir(), "s"), t.TempDir(), 30*time.Second)
	record := f.start(f.script("env >part; mv part env"))
	env := "\n" + f.file("env") + "\n"
	self, _ := os.Executable()
	for _, want := range []string{
		"KEPT=outer\n", "TERM=xterm-256color\n", "PATH=" + filepath.Dir(self) + ":",
		session.EnvTaskID + "=" + string(f.task), session.EnvSessionID + "=" + string(record.ID),
	} {
		if !strings.Contains(env, "\n"+want) {
			t.Errorf("%q is missing", want)
		}
	}
	if strings.Count(env, "=outer\n") != 1 {
		t.Errorf("too much was inherited:%s", env)
	}
}

func TestDeepStoreWorksAndIsPrivate(t *testing.T) {
	t.Parallel()
	f := fixtureAt(t, filepath.Join(t.TempDir(), strings.Repeat("deep/", 40), "s"), t.TempDir(), 30*time.Second)
	f.start(f.script("echo hello; exec cat"))
	f.awaitScreen("hello")
	f.stop()
	f.check(filepath.Walk(f.storeDir, func(path string, info fs.FileInfo, err error) error {
		if err == nil && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
		return err
	}))
}

func TestUnreadableRecordIsNamed(t *testing.T) {
	f := newFixture(t)
	path := filepath.Join(f.storeDir, "tasks", string(f.task), "latest.json")
	f.check(os.MkdirAll(filepath.Dir(path), 0o700))
	for text, want := range map[string]string{`{"format": 99}`: "upgrade", `{"form`: "delete it"} {
		f.check(os.WriteFile(path, []byte(text), 0o600))
		if _, _, err := f.Latest(f.task); err == nil || !strings.Contains(err.Error(), path) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func TestTheCauseOfAStopLastsUntilTheSessionResumes(t *testing.T) {
	f := newFixture(t)
	spec := f.script("exec cat")
	spec.Resume = f.start(spec).ID
	stopped, err := f.Stop(f.ctx, f.task, session.StopOptions{Cause: session.CauseWorkflowPaused})
	f.check(err)
	if stopped.Cause != session.CauseWorkflowPaused || f.latest().Cause != session.CauseWorkflowPaused {
		t.Errorf("stopped as %+v, stored as %+v", stopped, f.latest())
	}
	if resumed := f.start(spec); resumed.Cause != "" {
		t.Errorf("resumed with cause %q", resumed.Cause)
	}
}
