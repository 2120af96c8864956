//go:build linux || darwin

package session_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"kangentic/adapters"
	"kangentic/adapters/session"
	"kangentic/schema"
)

const answerLines = `while IFS= read -r line; do printf '%s\n' "$line" >>lines; k activity done "got $line"; done`

func TestSendThenWaitGivesTheNewAnswer(t *testing.T) {
	f := newFixture(t)
	f.start(f.script("k activity done first; " + answerLines))
	f.wantAnswer("first")
	for i := range 5 {
		f.send(fmt.Sprint("message ", i))
		f.wantAnswer(fmt.Sprint("got message ", i))
	}
	f.send("two\nlines \x03\x04\x1b[A\n")
	f.wantAnswer("got two lines ␃␄␛[A")

	long := strings.Repeat("longer than the kernel's line buffer ", 300)
	f.send(long)
	f.wantAnswer("got " + long)
}

func TestPromptWithoutPlaceholderIsTypedFirst(t *testing.T) {
	f := newFixture(t)
	spec := f.script(answerLines)
	spec.Agent.Args, spec.Prompt = spec.Agent.Args[:3], "<task>\nwork\n</task>"
	if state := f.start(spec).State; state != schema.SessionStarting {
		t.Errorf("started as %s", state)
	}
	f.send("later")
	f.wantAnswer("got later")
	if lines := f.file("lines"); lines != "<task> work </task>\nlater" {
		t.Errorf("the agent read %q", lines)
	}
}

func TestAgentThatNeverReportsGetsMessages(t *testing.T) {
	f := newFixture(t)
	f.start(f.script("exec cat >lines"))
	f.send("hello")
	if f.file("lines") != "hello" || f.latest().State != schema.SessionRunning {
		t.Errorf("got %+v", f.latest())
	}
}

func TestMessagesAreHeldInOrderWhileWaiting(t *testing.T) {
	f := newFixture(t)
	f.start(f.script(`k activity waiting may I; read -r answer; echo "$answer" >answer; k activity done; ` + answerLines))
	f.await(schema.SessionWaiting)

	reason, first := f.sendHeld(f.ctx, "first")
	ctx, giveUp := context.WithCancel(f.ctx)
	_, abandoned := f.sendHeld(ctx, "abandoned")
	_, last := f.sendHeld(f.ctx, "last")
	giveUp()
	if err := <-abandoned; !errors.Is(err, context.Canceled) || !strings.Contains(reason, "may I") {
		t.Fatalf("held because %q; giving up returned %v", reason, err)
	}
	p := f.attach()
	p.types("no\r")
	f.check(errors.Join(<-first, <-last))
	f.wantAnswer("got last")
	p.detach()
	answer, lines := f.file("answer"), f.file("lines")
	if answer != "no" || lines != "first\nlast" {
		t.Errorf("the prompt got %q, and later the agent read %q", answer, lines)
	}
}

func TestUnreadMessageIsTakenBack(t *testing.T) {
	t.Run("when the sender gives up", func(t *testing.T) {
		f := newFixture(t)
		f.start(f.script("k activity done; " + awaitGo + answerLines))
		f.await(schema.SessionIdle)
		ctx, giveUp := context.WithCancel(f.ctx)
		_, result := f.sendHeld(ctx, "abandoned")
		giveUp()
		if !errors.Is(<-result, context.Canceled) {
			t.Error("Send did not say that it gave up")
		}
		f.letGo()
		f.send("wanted")
		if lines := f.file("lines"); lines != "wanted" {
			t.Errorf("the agent read %q", lines)
		}
	})
	t.Run("when the agent asks a question", func(t *testing.T) {
		f := newFixture(t)
		f.start(f.script(awaitGo + `k activity waiting; read -r answer; echo "$answer" >answer; k activity done; ` + answerLines))
		_, result := f.sendHeld(f.ctx, "yes")
		f.awaitScreen("yes")
		f.letGo()
		f.await(schema.SessionWaiting)
		p := f.attach()
		p.types("no\r")
		f.check(<-result)
		f.wantAnswer("got yes")
		p.detach()
		if answer := f.file("answer"); answer != "no" {
			t.Errorf("the prompt got %q", answer)
		}
	})
}

func TestHeldMessageFailsWhenTheSessionEnds(t *testing.T) {
	for name, report := range map[string]string{"not typed": "running", "typed and not read": "done"} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.start(f.script("k activity " + report + "; echo reported; " + awaitGo))
			f.awaitScreen("reported")
			_, result := f.sendHeld(f.ctx, "late")
			f.letGo()
			if err := <-result; !errors.Is(err, session.ErrNotLive) {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestMessageReadJustBeforeExitCountsAsSent(t *testing.T) {
	f := newFixture(t)
	f.start(f.script("k activity done; " + awaitGo + "read -r line"))
	f.await(schema.SessionIdle)
	_, result := f.sendHeld(f.ctx, "last")
	f.letGo()
	f.check(<-result)
}

func TestSwallowedEnterStillSubmitsOnce(t *testing.T) {
	f := newFixture(t)
	f.start(f.script("k paste-agent 1"))
	f.wantAnswer("ready")
	lines := strings.Repeat("line\n", 11)
	f.send(lines + "end \x1b[201~\rout")
	if record := f.wantAnswer(strconv.Quote("\x1b[200~" + lines + "end ␛[201~␍out\x1b[201~")); record.Turns != 2 {
		t.Errorf("%d turns, counting the greeting", record.Turns)
	}
}

func TestUnconfirmedMessageFailsVisibly(t *testing.T) {
	f := newFixture(t)
	f.start(f.script("k paste-agent 99"))
	f.wantAnswer("ready")
	if err := f.Send(f.ctx, f.task, "hello", session.WhenIdle, nil); err == nil || !strings.Contains(err.Error(), "did not confirm") {
		t.Errorf("got %v", err)
	}
}

func TestMessageSwallowedByASlowStartFailsVisibly(t *testing.T) {
	f := newFixture(t)
	f.start(f.script("echo loading; " + awaitGo + "k paste-agent 1"))
	_, result := f.sendHeld(f.ctx, "hello")
	f.awaitScreen("hello")
	f.letGo()
	if err := <-result; err == nil || !strings.Contains(err.Error(), "did not confirm") {
		t.Errorf("got %v", err)
	}
}

func TestSendRefusesEmptyAndOversizedText(t *testing.T) {
	f := newFixture(t)
	for want, text := range map[string]string{"empty": " \n", "limit": strings.Repeat("x", schema.MaxTextBytes+1)} {
		if err := f.Send(f.ctx, f.task, text, session.WhenIdle, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// hookedAgent stands in for Claude Code: it keeps its conversation in a file and runs the hook it is given.
func (f *fixture) hookedAgent() session.Spec {
	path := filepath.Join(f.TempDir(), "claude")
	f.check(os.WriteFile(path, []byte(`#!/bin/sh
while [ $# -gt 0 ]; do
	case $1 in --settings) settings=$2 ;; --resume) id=$2 ;; --) prompt=$2 ;; esac
	shift
done
command=$(sed 's/.*"command":"\([^"]*\)".*/\1/' "$settings")
hook() { echo "{\"hook_event_name\":\"$1\",\"session_id\":\"$id\",\"last_assistant_message\":\"$2\"}" | sh -c "$command"; }
turn() { hook UserPromptSubmit; echo >>"history-$id"; hook Stop "turn $(grep -c '' "history-$id")"; }
[ -z "$id" ] || [ -e "history-$id" ] || { echo "No conversation found"; exit 1; }
id=${id:-c$$}
hook SessionStart
printf '─────\n❯ '
[ -z "$prompt" ] || turn
while read -r line; do turn; done
`), 0o700))
	return session.Spec{Task: f.task, Dir: f.dir, Prompt: "work", Agent: adapters.Installation{Name: "claude", Path: path}}
}

func TestConversationIsResumedOrStartedOver(t *testing.T) {
	f := newFixture(t)
	spec := f.hookedAgent()
	spec.Resume = f.start(spec).ID
	conversation := string(f.wantAnswer("turn 1").Conversation)
	f.stop()
	got, want := f.changes(), fmt.Sprintf("starting running %s suspended %[1]s", conversation)
	if got != want {
		t.Errorf("callbacks: %q, want %q", got, want)
	}

	f.start(spec)
	f.wantAnswer("turn 1")
	f.check(f.Hook(f.ctx, f.task, schema.NewSessionID(), []string{"claude"},
		strings.NewReader(`{"hook_event_name":"PermissionRequest"}`), session.Releaser{})) // from a session that has ended
	f.send("more")
	f.wantAnswer("turn 2")
	f.stop()

	f.check(os.Remove(filepath.Join(f.dir, "history-"+conversation)))
	f.start(spec)
	if record := f.wantAnswer("turn 1"); string(record.Conversation) == conversation || record.ID != spec.Resume {
		t.Errorf("started over as %+v", record)
	}
}
