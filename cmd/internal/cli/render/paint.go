// Package render turns tasks, sessions and the board into text for a terminal or a pipe.
// What only one command prints stays beside that command.
package render

import (
	"os"
	"time"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"kangentic/cmd/internal/cli/env"
)

// A colour is a hexadecimal one, or the number of one of the terminal's own.
const (
	Red    = "1"
	Green  = "2"
	Yellow = "3"
	Cyan   = "6"
)

// Painter colours text, if output is a terminal that wants it.
type Painter struct {
	profile colorprofile.Profile
	now     time.Time
}

// NewPainter returns the painter for standard output.
func NewPainter(e *env.Env) Painter {
	if !e.StdoutIsTerminal || os.Getenv("NO_COLOR") != "" {
		return Painter{profile: colorprofile.NoTTY, now: e.Now()}
	}
	return Painter{profile: colorprofile.Env(os.Environ()), now: e.Now()}
}

func (p Painter) paints() bool { return p.profile >= colorprofile.ANSI }

func (p Painter) style(style ansi.Style, text string) string {
	if !p.paints() || text == "" {
		return text
	}
	return style.Styled(text)
}

// Bold is for headings.
func (p Painter) Bold(text string) string { return p.style(ansi.Style{}.Bold(), text) }

// Faint is for details.
func (p Painter) Faint(text string) string { return p.style(ansi.Style{}.Faint(), text) }

// Color leaves the text as it is if color is empty.
func (p Painter) Color(color, text string) string {
	if !p.paints() || color == "" {
		return text
	}
	return p.style(ansi.Style{}.ForegroundColor(p.profile.Convert(lipgloss.Color(color))), text)
}
