package render

import (
	"strings"
	"testing"
	"time"

	"kangentic/cmd/internal/cli/env"
	"kangentic/hooks"
	"kangentic/schema"
)

var noon = time.Date(2026, 3, 1, 12, 0, 0, 0, time.Local)

// checkOutput compares what draw prints at noon, on both streams, with want.
func checkOutput(t *testing.T, system env.System, draw func(*env.Env), want string) {
	t.Helper()
	var screen strings.Builder
	system.Stdout = &screen
	system.Stderr = &screen
	system.Now = func() time.Time { return noon }
	e := env.New(system)
	draw(e)
	if err := e.Out.Flush(); err != nil {
		t.Fatal(err)
	}
	if got := screen.String(); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func retryingTask() hooks.Task {
	return hooks.Task{
		ID:        "k3f9aaaa",
		ShortID:   "k3f9",
		Title:     "Fix the race",
		Column:    "Executing",
		Priority:  schema.PriorityNone,
		Labels:    []schema.Label{"bug"},
		Assignee:  "@ada",
		CreatedAt: noon.Add(-time.Hour),
		Session:   &hooks.Session{Agent: "codex", State: schema.SessionIdle, RetryAt: noon.Add(90 * time.Second)},
	}
}

func TestBoardWrapsIntoBands(t *testing.T) {
	columns := []hooks.Column{{Name: "To Do"}, {Name: "Executing", Tasks: []hooks.Task{retryingTask()}}, {Name: "Done"}}
	checkOutput(t, env.System{TerminalWidth: 27}, func(e *env.Env) { Board(e, columns, false) }, `To Do  Executing 1
─────  ────────────────────
       k3f9 idle
       Fix the race
       [bug] @ada
       retry in 1m30s

Done
────
`)
}

func TestDetail(t *testing.T) {
	task := hooks.Detail{Task: retryingTask()}
	task.Description = "Two lines\nof text."
	checkOutput(t, env.System{}, func(e *env.Env) { Detail(e, task) }, `k3f9aaaa Fix the race
Column:     Executing
Labels:     bug
Assignee:   @ada
Session:    codex, idle
Retry:      in 1m30s; `+"`kangentic cancel-retry k3f9`"+` calls it off
Created:    2026-03-01 11:00

Description
  Two lines
  of text.
`)
}

func TestTableIsCutOnlyOnATerminal(t *testing.T) {
	t.Setenv("COLUMNS", "10")
	draw := func(e *env.Env) { Table(e, [][]string{{"日本", "", "a long cell"}, {"x", "", "y"}}) }
	checkOutput(t, env.System{}, draw, "日本  a long cell\nx     y\n")
	checkOutput(t, env.System{StdoutIsTerminal: true, TerminalWidth: 12}, draw, "日本  a lon…\nx     y\n")
}

func TestStanding(t *testing.T) {
	running := &hooks.Session{State: schema.SessionRunning}
	failed := &hooks.Session{State: schema.SessionFailed}
	for _, test := range []struct {
		task hooks.Task
		want string
	}{
		{hooks.Task{}, ""},
		{hooks.Task{Session: failed}, "failed"},
		{hooks.Task{Stage: hooks.InRun, Session: running}, "running"},
		{hooks.Task{Stage: hooks.InRun, Session: failed}, string(hooks.InRun)},
		{hooks.Task{Stage: hooks.IsBlocked, Session: running}, string(hooks.IsBlocked)},
	} {
		if got := (Painter{}).Standing(&test.task); got != test.want {
			t.Errorf("stage %q with %+v: got %q, want %q", test.task.Stage, test.task.Session, got, test.want)
		}
	}
}

func TestMoved(t *testing.T) {
	task := hooks.Task{ShortID: "k3f9", Title: "Fix", Column: "Review"}
	waiting := task
	waiting.HeadingFor = "Done"
	for want, moved := range map[string]hooks.Moved{
		`Added k3f9 "Fix" to Review.`:                 {Task: task},
		`Moved k3f9 "Fix" from To Do to Review.`:      {Task: task, From: "To Do"},
		`k3f9 "Fix" is already in Review.`:            {Task: task, From: "Review"},
		`k3f9 "Fix" waits in Review to move to Done.`: {Task: waiting, From: "Review"},
	} {
		checkOutput(t, env.System{}, func(e *env.Env) { Moved(e, moved) }, want+"\n")
	}
}

func TestAttentionLine(t *testing.T) {
	needing := func(kind hooks.AttentionKind, state schema.SessionState) hooks.Task {
		attention := &hooks.Attention{Kind: kind, Detail: "why"}
		return hooks.Task{ShortID: "k3f9", Session: &hooks.Session{State: state}, Attention: attention}
	}
	for want, task := range map[string]hooks.Task{
		"":                       {Stage: hooks.Heading},
		"`kangentic attach k3f9": needing(hooks.AttentionWaiting, schema.SessionWaiting),
		"`kangentic send k3f9":   needing(hooks.AttentionLimited, schema.SessionIdle),
		"`kangentic resume k3f9": needing(hooks.AttentionLimited, schema.SessionFailed),
	} {
		got := AttentionLine(task, time.Now())
		if !strings.Contains(got, want) || (got == "") != (want == "") {
			t.Errorf("got %q, want it to hold %q", got, want)
		}
	}
}
