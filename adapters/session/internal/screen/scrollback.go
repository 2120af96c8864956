package screen

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"kangentic/schema"
)

const (
	maxScrollbackLines = 10_000
	// maxScrollbackBytes is reached first only by lines that change colour at almost every word.
	maxScrollbackBytes = 8 << 20
)

// scrollback holds the lines that have left the screen, as they are sent to a terminal.
// The emulator keeps about 100 bytes for each cell, and would take 100 MB for as many.
type scrollback struct {
	lines []string
	bytes int
	total int // of all the lines that were ever added
}

func (b *scrollback) add(line string) {
	b.lines = append(b.lines, line)
	b.bytes += len(line)
	b.total++
	for len(b.lines) > maxScrollbackLines || b.bytes > maxScrollbackBytes {
		b.bytes -= len(b.lines[0])
		b.lines[0] = ""
		b.lines = b.lines[1:]
	}
}

// after returns the lines that are still kept of those that followed the first count.
func (b *scrollback) after(count int) []string {
	return b.lines[max(0, len(b.lines)-(b.total-count)):]
}

func (b *scrollback) clear() {
	b.lines = nil
	b.bytes = 0
}

// collectScrollback takes over the lines that the emulator has scrolled off the main screen.
func (s *Screen) collectScrollback() {
	scrolled := s.emulator.Scrollback()
	for _, line := range scrolled.Lines() {
		s.scrollback.add(strings.Clone(line.Render())) // the copy has no spare room
	}
	clear(scrolled.Lines()) // or its array would keep the cells alive
	scrolled.Clear()
}

// Scrolled counts the lines that have ever left the screen.
func (s *Screen) Scrolled() int { return s.scrollback.total }

// Scrollback returns the lines that have left the screen, as plain text with a line break after each.
func (s *Screen) Scrollback() string {
	var text strings.Builder
	for _, line := range s.scrollback.lines {
		text.WriteString(strings.TrimRight(ansi.Strip(line), " ") + "\n")
	}
	return schema.Printable(text.String())
}
