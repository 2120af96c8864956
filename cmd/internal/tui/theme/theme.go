// Package theme colours, measures and lays out the text of the live board. Nothing is said by colour alone.
package theme

import (
	"image/color"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"
)

// Theme suits one terminal: its background, and how wide it draws emoji.
type Theme struct {
	Dark    bool
	Measure ansi.Method

	AccentColor color.Color
	DimColor    color.Color

	Strong ansi.Style
	Dim    ansi.Style
	// Line is for borders, and for what lies under a dialog.
	Line   ansi.Style
	Accent ansi.Style
	Good   ansi.Style
	Warn   ansi.Style
	Bad    ansi.Style
	// Shade is for what an agent says.
	Shade ansi.Style
}

// New returns the theme for a dark or a light background.
func New(dark bool, measure ansi.Method) Theme {
	pick := func(onLight, onDark string) color.Color {
		if dark {
			return lipgloss.Color(onDark)
		}
		return lipgloss.Color(onLight)
	}
	accent := pick("#0b62c4", "#62a8f5")
	dim := pick("#5f6670", "#929aa5")
	return Theme{
		Dark:        dark,
		Measure:     measure,
		AccentColor: accent,
		DimColor:    dim,
		Strong:      ansi.Style{}.Bold(),
		Dim:         foreground(dim),
		Line:        foreground(pick("#a5adb8", "#535b66")),
		Accent:      foreground(accent),
		Good:        foreground(pick("#17753a", "#4cbb63")),
		Warn:        foreground(pick("#935f00", "#dba437")),
		Bad:         foreground(pick("#c4252f", "#f5655d")),
		Shade:       foreground(pick("#2a2f36", "#ced4dc")).BackgroundColor(pick("#e8ebef", "#2a303a")),
	}
}

func foreground(c color.Color) ansi.Style { return ansi.Style{}.ForegroundColor(c) }

// ColumnStyle is a column's colour, moved away from the background.
func (t *Theme) ColumnStyle(hex string) ansi.Style {
	switch {
	case hex == "":
		return t.Dim
	case t.Dark:
		return foreground(lipgloss.Lighten(lipgloss.Color(hex), 0.1))
	}
	return foreground(lipgloss.Darken(lipgloss.Color(hex), 0.25))
}

// ChosenTab styles the name of the tab that is shown.
func (t *Theme) ChosenTab(name string) string { return t.Accent.Bold().Reverse(true).Styled(name) }

// StyleAll styles each line in place, and returns the lines.
func StyleAll(style ansi.Style, lines []string) []string {
	for i, line := range lines {
		lines[i] = style.Styled(line)
	}
	return lines
}
