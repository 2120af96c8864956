package view

import "testing"

func TestNeedOf(t *testing.T) {
	var none Indicators
	shifting := Indicators{Shifting: true}
	for _, test := range []struct {
		name       string
		task       Task
		indicators Indicators
		want       Need
	}{
		{"nothing", Task{}, none, ""},
		{"a request first", working(IsBlocked, waiting), Indicators{DeleteAsked: true}, NeedDelete},
		{"blocked", working(IsBlocked, failed), none, NeedBlocked},
		{"a gate", working(AtGate, waiting), shifting, NeedGate},
		{"a question", working("", waiting), none, NeedWaiting},
		{"a question in a run", working(InRun, waiting), none, NeedWaiting},
		{"a failure", working("", failed), none, NeedFailed},
		{"an agent at work", working("", running), none, ""},
		{"a turn that is over", working("", idle), none, ""},
		{"a countdown to a retry", working("", retrying), none, ""},
		{"a failure whose worktree is gone", Task{Session: failed}, none, ""},
		{"a session that a move is replacing", working("", failed), shifting, ""},
		{"waiting for room", working(Heading, paused), none, ""},
		{"waiting for room after a failure", working(Heading, failed), none, ""},
		{"running elsewhere after a failure here", working(InRun, failed), none, ""},
	} {
		if got := NeedOf(&test.task, test.indicators); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func TestAgentNeedOfIgnoresTheStage(t *testing.T) {
	for session, want := range map[*Session]Need{failed: NeedFailed, waiting: NeedWaiting, retrying: "", running: ""} {
		task := working(IsBlocked, session)
		if got := AgentNeedOf(&task); got != want {
			t.Errorf("%+v: got %q, want %q", session, got, want)
		}
	}
}
