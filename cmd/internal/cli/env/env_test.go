package env

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"kangentic/schema"
)

// newOnScreen returns an Env whose two output streams end up in one place, as on a terminal.
func newOnScreen() (*Env, *strings.Builder) {
	screen := &strings.Builder{}
	return New(System{Stdout: screen, Stderr: screen}), screen
}

func TestWording(t *testing.T) {
	spawn := schema.OpSpawn.On("k3f9").With("fresh", "")
	joined := errors.Join(errors.New("first"), schema.Conflict.Errorf("", "run %s", spawn))
	for want, notice := range map[string]schema.Notice{
		"`kangentic spawn k3f9 --fresh` starts one": schema.AboutSession.Infof("%s starts one", spawn),
		"note: it moved":     schema.AboutTask.Notef("it moved"),
		"warning: it failed": schema.WarningOf(errors.New("it failed")),
		"kangentic: first; run `kangentic spawn k3f9 --fresh`": schema.NoticeOf(joined),
	} {
		if got := word(notice); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestNoticesCannotControlTheTerminal(t *testing.T) {
	const text = "a\x1b[2Jb\nc"
	for _, notice := range []schema.Notice{schema.AboutTask.Warnf("%s", text), schema.NoticeOf(errors.New(text))} {
		if got := word(notice); strings.ContainsAny(got, "\x1b\n") {
			t.Errorf("got %q", got)
		}
	}
}

func TestNoticeFollowsTheDataBeforeIt(t *testing.T) {
	e, screen := newOnScreen()
	e.Linef("data")
	if screen.Len() > 0 {
		t.Fatal("data was written before the flush")
	}
	e.WarnInsideGit(errors.New("no board"))
	want := "data\nkangentic: warning: no board\n"
	if got := screen.String(); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestJSONEscapesWhatTerminalsActOn(t *testing.T) {
	e, screen := newOnScreen()
	e.JSON = true
	if err := e.Show("<£\x7f\u009b>", func() { t.Error("text was printed too") }); err != nil {
		t.Fatal(err)
	}
	if err := e.Out.Flush(); err != nil {
		t.Fatal(err)
	}
	want := `"<£\u007f\u009b>"` + "\n"
	if got := screen.String(); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAnInterruptIsAFailure(t *testing.T) {
	err := asFailure(fmt.Errorf("fetch: %w", context.Canceled))
	if _, failed := errors.AsType[Failure](err); !failed || err.Error() != "interrupted" {
		t.Errorf("got %#v", err)
	}
}

func TestProgressIsThrottledAndErased(t *testing.T) {
	t.Setenv("TERM", "xterm")
	e, screen := newOnScreen()
	if e.Progress() != nil {
		t.Fatal("there is progress without a terminal")
	}
	now := time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)
	e.StderrIsTerminal = true
	e.Now = func() time.Time { return now }
	progress := e.Progress()
	progress("Reading", 0, 3)
	progress("Reading", 1, 3)
	now = now.Add(2 * progressInterval)
	progress("Reading", 2, 3)
	progress("", 0, 0)
	want := "\rReading: 1 of 3\x1b[K\rReading: 3 of 3\x1b[K\r\x1b[K"
	if got := screen.String(); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
