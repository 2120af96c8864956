package screen

import (
	"fmt"
	"log"
	"os"
	"runtime"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func newScreen(t testing.TB, cols, rows int) (*Screen, <-chan string) {
	answers := make(chan string, 100)
	s := New(cols, rows, func(answer []byte) { answers <- string(answer) })
	t.Cleanup(s.Close)
	return s, answers
}

func TestOutputMayBeCutAnywhere(t *testing.T) {
	const output = "\x1b]0;✳ a; b\ahé\x1b[6n\x1b[1m漢\x1b]11;?\x1b\\\x1b[?u\x1bP+q544e\x1b\\\x1b(B!\x1b[3J"
	rapid.Check(t, func(r *rapid.T) {
		s, _ := newScreen(t, 20, 3)
		var mirror []byte
		for rest := output; rest != ""; {
			n := rapid.IntRange(1, len(rest)).Draw(r, "cut")
			mirror, rest = append(mirror, s.Write([]byte(rest[:n]))...), rest[n:]
		}
		if s.Title() != "✳ a; b" || s.Text() != "hé漢!" || string(mirror) != "\x1b]0;✳ a; b\ahé\x1b[1m漢\x1b(B!\x1b[3J" {
			r.Fatalf("title %q, text %q, mirror %q", s.Title(), s.Text(), mirror)
		}
	})
}

func TestAnswers(t *testing.T) {
	s, answers := newScreen(t, 20, 3)
	for query, want := range map[string]string{"\x1b[5n": "\x1b[0n", "\x1b[6n": "\x1b[1;1R", "\x1b[c": "\x1b[?62", "\x1b]11;?\a": "\x1b]11;rgb:"} {
		s.Write([]byte(query))
		if answer := <-answers; !strings.HasPrefix(answer, want) {
			t.Errorf("%q was answered %q", query, answer)
		}
	}
}

func TestMarginsBeyondTheScreen(t *testing.T) {
	var logged strings.Builder
	log.SetOutput(&logged)
	defer log.SetOutput(os.Stderr)
	s, _ := newScreen(t, 20, 10)
	s.Write([]byte("top\x1b[1;24r\x1b[H\x1bM\x1b[L\x1b[M"))
	if s.Text() != "\ntop" || logged.Len() > 0 {
		t.Errorf("text %q, log %q", s.Text(), &logged)
	}
	// Side margins are left to the last resort.
	s.Write([]byte("\x1b[?69h\x1b[1;99s\x1b[M\x1b[2J\x1b[Hstill here"))
	if s.Text() != "still here" {
		t.Errorf("text %q", s.Text())
	}
}

func TestShrinkingKeepsTheNewestLines(t *testing.T) {
	s, _ := newScreen(t, 20, 5)
	s.Write([]byte("1\r\n2\r\n3\r\n4\r\n5"))
	s.Resize(10, 2)
	s.Write([]byte("!"))
	if s.Text() != "4\n5!" {
		t.Errorf("text %q", s.Text())
	}
}

func TestRepaintReproducesTheScreen(t *testing.T) {
	for _, start := range []string{"", "\x1b[?1049h"} {
		s, _ := newScreen(t, 20, 4)
		s.Write([]byte(start + "1\r\n2\r\n3\r\n\x1b[31m漢\x1b[m\r\n5\x1b[?2004h\x1b[?25l\x1b[>1u\x1b[>4;2m\x1b[2;3r\x1b[2;7H"))
		mirror, _ := newScreen(t, 20, 4)
		mirror.Write(s.Repaint())
		if mirror.Text() != "2\n3\n漢\n5" || !mirror.Pastes() || !mirror.emulator.CursorHidden() ||
			mirror.emulator.CursorPosition() != s.emulator.CursorPosition() || mirror.emulator.IsAltScreen() != (start != "") ||
			len(mirror.kittyPushes) != 1 || mirror.keyModifiers != s.keyModifiers || mirror.region != s.region {
			t.Errorf("repaint %q gave %q", s.Repaint(), mirror.Repaint())
		}
		mirror.Write([]byte(s.Restore()))
		if mirror.Pastes() || mirror.emulator.CursorHidden() || mirror.emulator.IsAltScreen() || len(mirror.kittyPushes) > 0 {
			t.Errorf("restoring left %q", mirror.Repaint())
		}
	}
}

func TestScrollingKeepsLittle(t *testing.T) {
	heap := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	for _, start := range []string{"", "\x1b[?1049h"} {
		s, _ := newScreen(t, 120, 3)
		s.Write([]byte(start))
		before := heap()
		for i := range 1000 {
			s.Write(fmt.Appendf(nil, "%0100d\r\n", i))
			if want := fmt.Sprintf("%0100d", i); !strings.HasSuffix(s.Text(), want) {
				t.Fatalf("after line %d: %q", i, s.Text())
			}
		}
		if grown := heap() - before; grown > 4<<20 {
			t.Errorf("after %q, the heap grew by %d bytes", start, grown)
		}
	}
}

func TestScrollbackKeepsTheLastTenThousandLines(t *testing.T) {
	s, _ := newScreen(t, 20, 3)
	var output, want strings.Builder
	for i := range 10_052 {
		fmt.Fprintf(&output, "\x1b[31m%d\x1b[m\r\n", i)
		if i >= 50 {
			fmt.Fprintf(&want, "%d\n", i)
		}
	}
	s.Write([]byte(output.String()))
	mirror, _ := newScreen(t, 20, 3)
	mirror.Write(s.Repaint())
	if got := mirror.Scrollback() + mirror.Text() + "\n"; got != want.String() {
		t.Errorf("a repaint gave %d lines, from %.20q", strings.Count(got, "\n"), got)
	}

	// A viewer that fell behind gets only the lines that it missed.
	seen := s.Scrolled()
	s.Write([]byte("x\r\n"))
	late, _ := newScreen(t, 20, 3)
	late.Write(s.RepaintAfter(seen))
	if got := late.Scrollback(); got != "10050\n" {
		t.Errorf("it got %.40q", got)
	}

	s.Write([]byte("\x1b[3J"))
	if got := s.Scrollback(); got != "" {
		t.Errorf("%.40q is left of an erased scrollback", got)
	}
}
