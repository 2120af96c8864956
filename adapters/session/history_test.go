//go:build linux || darwin

package session_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"kangentic/adapters"
	"kangentic/adapters/selfcall"
	"kangentic/adapters/session"
	"kangentic/schema"
)

// rolloutAgent stands in for Codex. It prints nothing during a turn, so only its
// history can tell. A turn fails with the error named in the file "error", if there is one.
func (f *fixture) rolloutAgent(failure string, waits ...time.Duration) session.Spec {
	self, err := os.Executable()
	f.check(err)
	own := selfcall.Session{Dir: f.storeDir, Task: "$KANGENTIC_TASK_ID", ID: "$KANGENTIC_SESSION_ID"}
	hook := selfcall.Hook{Session: own, Rest: []string{"codex"}}
	path := filepath.Join(f.TempDir(), "codex")
	f.check(os.WriteFile(filepath.Join(f.dir, "error"), []byte(failure), 0o600))
	f.check(os.WriteFile(path, []byte(`#!/bin/sh
file=$PWD/not/there/yet/rollout.jsonl n=0
hook() {
	echo "{\"hook_event_name\":\"$1\",\"session_id\":\"c\",\"transcript_path\":\"$file\",\"last_assistant_message\":\"done\"}" |
		'`+self+`' "`+strings.Join(hook.Args(), `" "`)+`"
}
record() { mkdir -p "${file%/*}"; echo "{\"type\":\"$1\",\"payload\":$2}" >>"$file"; }
turn() {
	n=$((n+1)); hook UserPromptSubmit; error=$(cat error)
	record event_msg '{"type":"task_started"}'
	if [ -n "$error" ]; then
		record event_msg '{"type":"task_complete","turn_id":"'$$-$n'","error":{"message":"sorry","codex_error_info":"'$error'"}}'
		return
	fi
	echo '{"half a line' >>"$file"
	record turn_context '{"model":"big"}'
	record event_msg '{"type":"token_count","info":{"model_context_window":1000,"total_token_usage":{"input_tokens":'$n'},"last_token_usage":{"input_tokens":200,"total_tokens":250}}}'
	record response_item '{"type":"message","role":"assistant","content":[{"type":"output_text","text":"looking"}]}'
	`+awaitGo+`
	hook Stop
}
stty -echo
printf '\033]0;task\007› '
[ "$1" = resume ] || turn
while read -r line; do echo "$line" >>lines; turn; done
`), 0o700))
	return session.Spec{Task: f.task, Dir: f.dir, Prompt: "work", RetryWaits: waits, Agent: adapters.Installation{Name: "codex", Path: path}}
}

func (f *fixture) until(condition func(session.Record) bool) session.Record {
	f.Helper()
	record, err := f.Wait(f.ctx, f.task, condition)
	f.check(err)
	return record
}

func TestHistoryReachesTheRecord(t *testing.T) {
	f := newFixture(t)
	f.start(f.rolloutAgent(""))
	r := f.until(func(r session.Record) bool { return r.LastMessage == "looking" })
	if r.ActiveModel != "big" || r.Usage.InputTokens != 200 || *r.ContextPercent != 25 || r.HistoryFormat != "codex" ||
		!slices.Equal(r.Recent, []string{"looking"}) {
		t.Errorf("got %+v", r)
	}
	f.letGo()
	f.wantAnswer("done")
	f.wantStory("turnEnded done")
}

func TestOnlyAnOverloadIsRetried(t *testing.T) {
	for failure, retries := range map[string]int{"server_overloaded": 2, "usage_limit_exceeded": 0, "other": 0} {
		t.Run(failure, func(t *testing.T) {
			f := newFixture(t)
			f.start(f.rolloutAgent(failure, time.Millisecond, time.Millisecond))
			h := f.awaitHappening(session.Failed, 1)
			lines, _ := os.ReadFile(filepath.Join(f.dir, "lines"))
			if !strings.Contains(h.Problem, "sorry") || h.Record.State != schema.SessionIdle || strings.Count(string(lines), "Continue") != retries {
				t.Errorf("got %+v after %q", h, lines)
			}
			f.wantStory("failed")
		})
	}
}

func TestRetryIsCancelled(t *testing.T) {
	for name, cancel := range map[string]func(*fixture){
		"by typing":    func(f *fixture) { p := f.attach(); p.types("x"); f.await(schema.SessionIdle); p.detach() },
		"by a message": func(f *fixture) { f.send("something else") },
		"by a command": func(f *fixture) {
			for _, want := range []bool{true, false} {
				if cancelled, err := f.CancelRetry(f.ctx, f.task); cancelled != want || err != nil {
					f.Errorf("cancelled: %v, %v", cancelled, err)
				}
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.start(f.rolloutAgent("server_overloaded", time.Hour))
			if r := f.await(schema.SessionWaiting); time.Until(r.RetryAt) < time.Minute {
				t.Fatalf("got %+v", r)
			}
			f.check(os.WriteFile(filepath.Join(f.dir, "error"), nil, 0o600))
			cancel(f)
			if r := f.latest(); !r.RetryAt.IsZero() || r.State == schema.SessionWaiting {
				t.Errorf("got %+v", r)
			}
			f.wantStory()
		})
	}
}

func TestOldFailureIsNotRetriedAfterAResume(t *testing.T) {
	f := newFixture(t)
	spec := f.rolloutAgent("server_overloaded", time.Hour)
	spec.Resume = f.start(spec).ID
	f.await(schema.SessionWaiting)
	f.stop()
	f.start(spec)
	f.await(schema.SessionIdle)
	f.wantStory()
}
