package tui

import (
	"image/color"
	"strings"
	"unicode"
	"unicode/utf8"

	"charm.land/huh/v2"
	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"kangentic/schema"
)

// theme is how text is coloured and measured. Nothing is said by colour alone.
type theme struct {
	dark                                              bool
	measure                                           ansi.Method
	accentColor, dimColor                             color.Color
	strong, dim, line, accent, good, warn, bad, shade ansi.Style
}

func newTheme(dark bool, measure ansi.Method) theme {
	pick := func(onLight, onDark string) color.Color {
		return lipgloss.LightDark(dark)(lipgloss.Color(onLight), lipgloss.Color(onDark))
	}
	ink := func(onLight, onDark string) ansi.Style { return ansi.Style{}.ForegroundColor(pick(onLight, onDark)) }
	t := theme{
		dark: dark, measure: measure, accentColor: pick("#0b62c4", "#62a8f5"), dimColor: pick("#5f6670", "#929aa5"), strong: ansi.Style{}.Bold(),
		line: ink("#a5adb8", "#535b66"), good: ink("#17753a", "#4cbb63"), warn: ink("#935f00", "#dba437"), bad: ink("#c4252f", "#f5655d"),
		shade: ink("#2a2f36", "#ced4dc").BackgroundColor(pick("#e8ebef", "#2a303a")),
	}
	t.accent = ansi.Style{}.ForegroundColor(t.accentColor)
	t.dim = ansi.Style{}.ForegroundColor(t.dimColor)
	return t
}

// inkOf is a column's colour, moved away from the background.
func (t *theme) inkOf(hex string) ansi.Style {
	switch {
	case hex == "":
		return t.dim
	case t.dark:
		return ansi.Style{}.ForegroundColor(lipgloss.Lighten(lipgloss.Color(hex), 0.1))
	}
	return ansi.Style{}.ForegroundColor(lipgloss.Darken(lipgloss.Color(hex), 0.25))
}

func (t *theme) formStyles(bool) *huh.Styles {
	styles := huh.ThemeBase(t.dark)
	styles.FieldSeparator = lipgloss.NewStyle().SetString("\n")
	focused := &styles.Focused
	blurred := &styles.Blurred
	focused.Base = focused.Base.BorderForeground(t.accentColor)
	focused.Title = focused.Title.Foreground(t.accentColor).Bold(true)
	focused.TextInput.Cursor = focused.TextInput.Cursor.Foreground(t.accentColor)
	blurred.Title = blurred.Title.Foreground(t.dimColor)
	return styles
}

func (t *theme) widthOf(text string) int {
	if schema.IsPrintableASCII(text) {
		return len(text)
	}
	return t.measure.StringWidth(text)
}

func (t *theme) cut(text string, width int) string {
	if t.widthOf(text) <= width {
		return text
	}
	return t.measure.Truncate(text, max(width, 0), "…")
}

// fit cuts or pads a line to a width.
func (t *theme) fit(text string, width int) string {
	has := t.widthOf(text)
	if has > width {
		text = t.cut(text, width)
		has = t.widthOf(text)
	}
	return text + strings.Repeat(" ", max(width-has, 0))
}

// spread sets right against the right edge, and cuts left to make room.
func (t *theme) spread(left, right string, width int) string {
	return t.fit(left, width-t.widthOf(right)) + right
}

func printable(text string) string {
	return plainEmoji(strings.ReplaceAll(schema.Printable(text), "\t", "    "))
}

func oneLine(text string) string { return plainEmoji(schema.OneLine(text)) }

// plainEmoji takes compound emoji apart. Terminals disagree on how wide those are, which would break every border to their right.
func plainEmoji(text string) string {
	const joiner, asEmoji, keycap, firstSymbol = '\u200d', '\ufe0f', '\u20e3', '\u2190'
	afterSymbol := false
	return strings.Map(func(r rune) rune {
		if isSkinTone := r >= 0x1f3fb && r <= 0x1f3ff; isSkinTone || r == asEmoji || r == keycap || r == joiner && afterSymbol {
			return -1
		}
		afterSymbol = r >= firstSymbol && !unicode.IsLetter(r)
		return r
	}, text)
}

// wrap makes anyone's text safe, and breaks it into lines.
func (t *theme) wrap(text string, width int) []string {
	return strings.Split(t.measure.Wrap(printable(text), max(width, 1), ""), "\n")
}

// gist is the start of anyone's text, in at most so many lines.
func (t *theme) gist(text string, width, most int) []string {
	text = strings.TrimSpace(text)
	enough := (most + 1) * max(width, 1) * utf8.UTFMax // of what may be a megabyte
	text = strings.Join(strings.Fields(strings.ToValidUTF8(text[:min(len(text), enough)], "")), " ")
	if text == "" {
		return nil
	}
	lines := t.wrap(text, width)
	if len(lines) > most {
		lines = append(lines[:most-1], t.cut(lines[most-1]+" "+lines[most]+"…", width))
	}
	return lines
}

func styleAll(style ansi.Style, lines []string) []string {
	for i, line := range lines {
		lines[i] = style.Styled(line)
	}
	return lines
}

// beside joins blocks of lines from left to right, into at least height lines.
func (t *theme) beside(blocks [][]string, widths []int, height int) []string {
	for _, block := range blocks {
		height = max(height, len(block))
	}
	lines := make([]string, height)
	for row := range lines {
		var line strings.Builder
		for i, block := range blocks {
			cell := ""
			if row < len(block) {
				cell = block[row]
			}
			line.WriteString(t.fit(cell, widths[i]))
		}
		lines[row] = line.String()
	}
	return lines
}

// frame is a border with words set into its top and bottom.
type frame struct {
	lipgloss.Border
	ink                       ansi.Style
	topLeft, topRight, bottom string
}

func (t *theme) framed(f frame, content []string, width int) []string {
	edge := func(from, along, to, left, right string) string {
		if right != "" {
			right = " " + right + " "
		}
		room := width - 4 - t.widthOf(right)
		if left != "" {
			left = " " + t.cut(left, room) + " "
		}
		return f.ink.Styled(from) + left + f.ink.Styled(strings.Repeat(along, max(width-2-t.widthOf(left+right), 0))) + right + f.ink.Styled(to)
	}
	lines := []string{edge(f.TopLeft, f.Top, f.TopRight, f.topLeft, f.topRight)}
	side := f.ink.Styled(f.Left)
	for _, line := range content {
		lines = append(lines, side+" "+t.fit(line, width-4)+" "+side)
	}
	return append(lines, edge(f.BottomLeft, f.Bottom, f.BottomRight, f.bottom, ""))
}

func (t *theme) box(title string, content []string, width int) []string {
	return t.framed(frame{Border: lipgloss.RoundedBorder(), ink: t.accent, topLeft: t.strong.Styled(oneLine(title))}, content, width)
}
