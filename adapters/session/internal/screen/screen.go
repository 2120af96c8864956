// Package screen keeps the picture that a program draws on its terminal. It
// wraps x/vt and keeps away from it the input that it mishandles.
package screen

import (
	"bytes"
	"fmt"
	"io"
	"log"
	"strconv"
	"strings"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"

	"kangentic/schema"
)

const (
	// altTrimBytes is how much output may feed the alternate screen's
	// scrollback, whose size cannot be set, before it is emptied.
	altTrimBytes = 8 << 10
	// maxKittyPushes is how deep a stack of keyboard modes a repaint restores.
	maxKittyPushes = 8
)

// Screen is a terminal with no display. It is not safe for concurrent use.
type Screen struct {
	emulator   *vt.Emulator
	pending    []byte // an unfinished escape sequence or character
	altBytes   int
	scrollback scrollback

	title string
	// What the emulator does not keep, or does not give back, and a repaint needs.
	modes        map[ansi.DECMode]bool
	region       string
	kittyPushes  []string
	keyModifiers string
}

// New returns a blank screen. Its answers to the program's queries go to
// answer, which must not block.
func New(cols, rows int, answer func([]byte)) *Screen {
	s := &Screen{emulator: vt.NewEmulator(cols, rows), modes: map[ansi.DECMode]bool{}}
	track := func(on bool) func(ansi.Mode) {
		return func(mode ansi.Mode) {
			if dec, ok := mode.(ansi.DECMode); ok {
				s.modes[dec] = on
			}
		}
	}
	s.emulator.SetCallbacks(vt.Callbacks{EnableMode: track(true), DisableMode: track(false)})
	go s.forwardAnswers(answer)
	return s
}

// forwardAnswers runs until Close, because the emulator blocks on a query until its answer is read.
func (s *Screen) forwardAnswers(answer func([]byte)) {
	buffer := make([]byte, 256)
	for {
		n, err := s.emulator.Read(buffer)
		if err != nil {
			return
		}
		answer(bytes.Clone(buffer[:n]))
	}
}

// Close stops the answers. The screen can still be read.
func (s *Screen) Close() {
	if pipe, ok := s.emulator.InputPipe().(io.Closer); ok { // the emulator's Close races with its Read
		_ = pipe.Close()
	}
}

// Write draws a program's output. It returns what a real terminal should get:
// whole sequences only, and no queries, since those are answered here.
func (s *Screen) Write(output []byte) (mirror []byte) {
	mirror = make([]byte, 0, len(output))
	s.eachToken(output, func(token []byte) {
		if s.take(token) {
			mirror = append(mirror, token...)
		}
	})
	return mirror
}

// eachToken has draw take each whole token of the output, and keeps the rest for the next call.
func (s *Screen) eachToken(output []byte, draw func(token []byte)) {
	s.pending = append(s.pending, output...)
	rest := s.pending
	for len(rest) > 0 {
		n := nextToken(rest)
		if n == 0 {
			break
		}
		draw(rest[:n])
		rest = rest[n:]
	}
	if len(rest) > maxSequence {
		rest = nil
	}
	s.pending = append(s.pending[:0], rest...)

	if s.emulator.IsAltScreen() {
		s.altBytes += len(output)
		if s.altBytes > altTrimBytes {
			s.clearScrollback()
		}
	}
}

// take applies one token and reports whether a real terminal should see it.
func (s *Screen) take(token []byte) bool {
	if token[0] != esc {
		for line := range bytes.Lines(token) { // so that few scrolled lines are cells at any time
			s.draw(line)
		}
		return true
	}
	if len(token) < 2 {
		return false
	}
	body := string(token[2:])
	switch token[1] {
	case '[':
		return body != "" && s.takeControl(token, body)
	case ']':
		return s.takeCommand(token, strings.TrimRight(strings.TrimSuffix(body, "\x1b\\"), "\a"))
	case 'P', '_', '^', 'X': // strings that the emulator need not see; two of them are queries
		return !strings.HasPrefix(body, "$q") && !strings.HasPrefix(body, "+q")
	case 'c': // a full reset
		s.region = ""
		s.kittyPushes = nil
		s.keyModifiers = ""
	}
	s.draw(token)
	return true
}

func (s *Screen) takeControl(token []byte, body string) bool {
	final := body[len(body)-1]
	switch {
	case body == "5n": // the emulator answers in the wrong form
		s.emulator.SendText("\x1b[0n")
	case body == "3J": // the emulator would clear the screen too
		s.clearScrollback()
	case final == 'r' && body[0] != '?':
		s.setRegion(body[:len(body)-1])
	case final == 'u' && body[0] == '>':
		s.kittyPushes = append(s.kittyPushes, string(token))
		if len(s.kittyPushes) > maxKittyPushes {
			s.kittyPushes = s.kittyPushes[1:]
		}
	case final == 'u' && body[0] == '<':
		count, _ := strconv.Atoi(body[1 : len(body)-1])
		popped := min(max(count, 1), len(s.kittyPushes))
		s.kittyPushes = s.kittyPushes[:len(s.kittyPushes)-popped]
	case final == 'm' && strings.HasPrefix(body, ">4"):
		s.keyModifiers = string(token)
	default:
		s.draw(token)
	}
	return !isQuery(body)
}

func (s *Screen) takeCommand(token []byte, body string) bool {
	number, text, _ := strings.Cut(body, ";")
	switch {
	case number == "0" || number == "2":
		s.title = schema.OneLine(text)
	case number != "8" && strings.HasSuffix(body, ";?"):
		s.draw(token)
		return false
	}
	return true
}

// setRegion keeps the scroll region on the screen. A program that has not yet
// noticed a resize asks for a taller one, in which the emulator panics.
func (s *Screen) setRegion(params string) {
	first, second, _ := strings.Cut(params, ";")
	top, _ := strconv.Atoi(first)
	bottom, _ := strconv.Atoi(second)
	if rows := s.emulator.Height(); bottom < 1 || bottom > rows {
		bottom = rows
	}
	s.region = fmt.Sprintf("\x1b[%d;%dr", max(top, 1), bottom)
	s.draw([]byte(s.region))
}

func (s *Screen) draw(token []byte) {
	defer func() {
		// A wrong picture is better than a dead session.
		if failure := recover(); failure != nil {
			log.Printf("terminal emulator: %v, at %.40q", failure, token)
			s.emulator.Resize(s.emulator.Width(), s.emulator.Height()) // resets the margins
		}
	}()
	_, _ = s.emulator.Write(token) // fails only once closed
	s.collectScrollback()
}

// clearScrollback goes through the one sequence that reaches the alternate
// screen's scrollback, and puts back the picture that it also erases.
func (s *Screen) clearScrollback() {
	s.altBytes = 0
	if !s.emulator.IsAltScreen() {
		s.scrollback.clear()
		return
	}
	picture := s.visible()
	s.draw([]byte(ansi.EraseEntireDisplay))
	for y, line := range picture {
		for x := range line {
			if line[x].Width > 0 {
				s.emulator.SetCell(x, y, &line[x])
			}
		}
	}
}

func (s *Screen) visible() []uv.Line {
	lines := make([]uv.Line, s.emulator.Height())
	for y := range lines {
		lines[y] = make(uv.Line, s.emulator.Width())
		for x := range lines[y] {
			lines[y][x] = *s.emulator.CellAt(x, y)
		}
	}
	return lines
}

// Resize changes the size. Lines are cut, not wrapped again.
func (s *Screen) Resize(cols, rows int) {
	// The emulator drops the bottom rows, which are the newest.
	if excess := s.emulator.CursorPosition().Y + 1 - rows; excess > 0 {
		s.emulator.Resize(s.emulator.Width(), s.emulator.Height())
		s.draw([]byte(ansi.ScrollUp(excess)))
	}
	s.emulator.Resize(cols, rows)
	s.region = ""
}

// Title returns the window title.
func (s *Screen) Title() string { return s.title }

// Pastes reports whether the program has turned bracketed paste on.
func (s *Screen) Pastes() bool { return s.modes[ansi.ModeBracketedPaste] }

// Text returns the screen as plain text, without blank lines at the end.
func (s *Screen) Text() string {
	return schema.Printable(strings.TrimRight(s.emulator.String(), " \r\n"))
}
