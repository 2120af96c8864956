package render

import (
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"kangentic/schema"
)

// width is ansi.StringWidth, quickly for the plain text that fills long lists.
func width(text string) int {
	if schema.IsPrintableASCII(text) {
		return len(text)
	}
	return ansi.StringWidth(text)
}

// Pad adds spaces until text fills a number of the terminal's cells.
func Pad(text string, cells int) string { return text + strings.Repeat(" ", max(cells-width(text), 0)) }

// Time shows a moment to the minute, in the local time zone.
func Time(t time.Time) string { return t.Local().Format("2006-01-02 15:04") }

func countdown(now, to time.Time) time.Duration { return max(to.Sub(now), 0).Round(time.Second) }
