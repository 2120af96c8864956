//go:build linux || darwin

package session_test

import (
	"bytes"
	"io"
	"os"
	"reflect"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/creack/pty"
	"golang.org/x/term"

	"kangentic/schema"
)

// person is somebody attached to a session from a real terminal.
type person struct {
	f                *fixture
	keyboard, device *os.File
	result           chan bool

	mu   sync.Mutex
	seen bytes.Buffer
}

func (p *person) Write(output []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.seen.Write(output)
}

func (f *fixture) newPerson() *person {
	keyboard, device, err := pty.Open()
	f.check(err)
	f.Cleanup(func() { _, _ = keyboard.Close(), device.Close() })
	f.check(pty.Setsize(keyboard, &pty.Winsize{Cols: 100, Rows: 30}))
	return &person{f: f, keyboard: keyboard, device: device, result: make(chan bool, 1)}
}

func (p *person) attachTo(out io.Writer) {
	go func() {
		detached, err := p.f.Attach(p.f.ctx, p.f.task, p.device, out)
		if err != nil && p.f.ctx.Err() == nil {
			p.f.Error(err)
		}
		p.result <- detached
	}()
}

func (f *fixture) attach() *person {
	p := f.newPerson()
	p.attachTo(p)
	p.sees("\x1b[2J") // the repaint, which follows raw mode
	return p
}

func (p *person) sees(text string) (seen string) {
	p.f.Helper()
	p.f.eventually("the person to see "+text, func() bool {
		p.mu.Lock()
		defer p.mu.Unlock()
		seen = p.seen.String()
		return strings.Contains(seen, text)
	})
	return seen
}

func (p *person) types(keys string) {
	_, err := p.keyboard.WriteString(keys)
	p.f.check(err)
}

func (p *person) detach() {
	p.types("\x1d")
	<-p.result
}

// The person's terminal leaves the agent's size as it is, so the kernel sends no signal.
func TestAnAgentThatMissedItsSizeIsToldAgain(t *testing.T) {
	f := newFixture(t)
	f.start(f.script(`trap 'echo "told $(stty size)"' WINCH; echo listening; until read -r line; do :; done`))
	f.awaitScreen("listening")

	p := f.newPerson()
	f.check(pty.Setsize(p.keyboard, &pty.Winsize{Cols: 120, Rows: 41}))
	p.attachTo(p)
	f.awaitScreen("told 40 120")
	p.detach()
}

func TestAttachRepaintsTypesResizesAndDetaches(t *testing.T) {
	f := newFixture(t)
	f.start(f.script(`printf '\033[?2004h\033[31mearlier\033[m\n'; while read -r line; do echo "$line: $(stty size)"; done`))
	f.awaitScreen("earlier")

	p := f.newPerson()
	before, err := term.GetState(int(p.device.Fd()))
	f.check(err)
	p.attachTo(p)
	p.sees("\x1b[31mearlier")
	p.sees("\x1b[?2004h")
	p.types("first\r")
	p.sees("first: 29 100")

	f.check(pty.Setsize(p.keyboard, &pty.Winsize{Cols: 70, Rows: 20}))
	f.check(syscall.Kill(os.Getpid(), syscall.SIGWINCH))
	f.eventually("the new size", func() bool {
		p.types("second\r")
		return strings.Contains(p.sees("second: "), "second: 19 70")
	})

	p.types("last\r\x1dafter\r")
	if !<-p.result {
		t.Error("the detach key did not count as a detach")
	}
	if screen := f.awaitScreen("last: "); strings.Contains(screen, "after") {
		t.Error("keys after the detach key reached the agent")
	}
	if seen := p.sees(""); strings.LastIndex(seen, "\x1b[?2004l") < strings.LastIndex(seen, "\x1b[?2004h") {
		t.Error("bracketed paste was left on")
	}
	if after, _ := term.GetState(int(p.device.Fd())); !reflect.DeepEqual(before, after) {
		t.Error("the terminal was left in raw mode")
	}
}

func TestDetachKeyInEveryEncoding(t *testing.T) {
	f := newFixture(t)
	f.start(f.script("exec cat"))
	for _, key := range []string{"\x1b[93;5u", "\x1b[93;5:1u", "\x1b[93;133u", "\x1b[27;5;93~"} {
		p := f.attach()
		p.types(key)
		if !<-p.result {
			t.Errorf("%q did not detach", key)
		}
	}
}

func TestAttachEndsWithTheSession(t *testing.T) {
	f := newFixture(t)
	f.start(f.script("read -r line; echo goodbye"))
	p := f.attach()
	p.types("\r")
	if <-p.result {
		t.Error("the end of the session counted as a detach")
	}
	p.sees("goodbye")
	if state := f.latest().State; state != schema.SessionExited {
		t.Errorf("state is %s once Attach has returned", state)
	}
}

func TestAttachNeedsATerminal(t *testing.T) {
	f := newFixture(t)
	f.start(f.script("exec cat"))
	null, err := os.Open(os.DevNull)
	f.check(err)
	defer func() { _ = null.Close() }()
	if _, err := f.Attach(f.ctx, f.task, null, io.Discard); err == nil || !strings.Contains(err.Error(), "peek") {
		t.Errorf("got %v", err)
	}
}

func TestQueriesAreAnsweredHereAndNotPassedOn(t *testing.T) {
	f := newFixture(t)
	f.start(f.script(`read -r go; stty raw -echo; printf '\033[5;7H\033[6nasked'; dd bs=1 count=6 of=part 2>/dev/null; mv part answer; exec cat`))
	p := f.attach()
	p.types("\r")
	if answer := f.file("answer"); answer != "\x1b[5;7R" {
		t.Errorf("the agent was answered %q", answer)
	}
	if strings.Contains(p.sees("asked"), "\x1b[6n") {
		t.Error("the person's terminal would answer too")
	}
	p.detach()
}

func TestStalledViewerDoesNotStallTheAgent(t *testing.T) {
	f := newFixture(t)
	// Three megabytes, in sequences that cost the emulator nothing.
	f.start(f.script(`read -r go; x=$(printf '%01000d' 0); i=0
		while [ $i -lt 3000 ]; do printf '\033]9;%s\007' $x; i=$((i+1)); done; echo flooded; exec cat`))
	p := f.newPerson()
	stalled, out := io.Pipe()
	p.attachTo(out)
	_, err := stalled.Read(make([]byte, 1))
	f.check(err)
	p.types("\r")
	f.awaitScreen("flooded")

	go func() { _, _ = io.Copy(p, stalled) }()
	if seen := p.sees("flooded"); len(seen) > 2<<20 {
		t.Errorf("%d bytes were kept for the stalled viewer", len(seen))
	}
	p.detach()
	_ = out.Close()
}
