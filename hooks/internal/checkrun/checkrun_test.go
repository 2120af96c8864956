//go:build unix

package checkrun

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"kangentic/hooks/internal/view"
	"kangentic/schema"
)

func TestEachEndingNamesItsCause(t *testing.T) {
	for _, c := range []struct {
		command        string
		status         view.CheckStatus
		detail, output string
	}{
		{`printf '\033[31m%s\033[0m\a' "$KANGENTIC_TASK_ID"`, view.CheckPassed, "", "k3f9␇"},
		{"echo bad >&2; exit 3", view.CheckFailed, "exit code 3", "bad"},
		{"no-such-tool test", view.CheckNotFound, "not found (no-such-tool: ", ""},
		{"touch x; ./x", view.CheckNotFound, "not executable", ""},
		{"read answer", view.CheckFailed, "asked for input", ""},
		{"read answer </dev/tty", view.CheckFailed, "has no terminal", ""},
		{"kill -9 $$", view.CheckFailed, "ended by a signal", ""},
		{"sleep 600 &", view.CheckPassed, "which was stopped", ""},
		{"echo first; seq 300000; exit 1", view.CheckFailed, "exit code 1", "299999\n300000\n"},
		{"yes", view.CheckFailed, "printed 512 MiB", "bytes are left out"},
	} {
		t.Run(c.command, func(t *testing.T) {
			t.Parallel()
			place := Place{Dir: t.TempDir(), Variables: schema.Variables{"taskId": "k3f9"}}
			got := place.run(t.Context(), schema.Check{Name: "tests", Command: c.command}, time.Hour)
			if got.Status != c.status || !strings.Contains(got.Detail, c.detail) || !strings.Contains(got.Output, c.output) {
				t.Errorf("got %s, and the output %q", got.Line(), got.Tail(3))
			}
			if len(got.Output) > headBytes+tailBytes+100 {
				t.Errorf("%d bytes of output were kept", len(got.Output))
			}
		})
	}
}

func TestACheckThatHangsIsStoppedAtItsLimit(t *testing.T) {
	check := schema.Check{Name: "tests", Command: "sleep 600"}
	got := Place{Dir: t.TempDir()}.run(t.Context(), check, time.Millisecond)
	if got.Status != view.CheckTimedOut || !strings.Contains(got.Detail, "timeoutMinutes") {
		t.Errorf("got %s", got.Line())
	}
}

func TestCancellingEndsAChildThatIgnoresIt(t *testing.T) {
	dir := t.TempDir()
	fifo := filepath.Join(dir, "fifo")
	if err := syscall.Mkfifo(fifo, 0o600); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	childEnded := make(chan error)
	go func() {
		held, err := os.Open(fifo) // returns once the child has opened the other end
		cancel()
		if err == nil {
			_, _ = held.Read(make([]byte, 1)) // returns once the child is gone
			err = held.Close()
		}
		childEnded <- err
	}()
	checks := []schema.Check{
		{Name: "stubborn", Command: "trap '' TERM; sleep 6000 >fifo & wait"},
		{Name: "next", Command: "true"},
	}
	for _, got := range (Place{Dir: dir}).Run(ctx, checks, func(view.CheckProgress) {}) {
		if got.Status != view.CheckCanceled {
			t.Errorf("got %s", got.Line())
		}
	}
	if err := <-childEnded; err != nil {
		t.Error(err)
	}
}
