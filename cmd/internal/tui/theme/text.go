package theme

import (
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"kangentic/schema"
)

// Printable makes anyone's text safe to draw, and keeps its lines.
func Printable(text string) string {
	return PlainEmoji(strings.ReplaceAll(schema.Printable(text), "\t", "    "))
}

// OneLine makes anyone's text safe to draw on one line.
func OneLine(text string) string { return PlainEmoji(schema.OneLine(text)) }

// PlainEmoji takes compound emoji apart. Terminals disagree on how wide those are,
// which would break every border to their right.
func PlainEmoji(text string) string {
	const (
		joiner      = '\u200d'
		firstSymbol = '\u2190'
	)
	afterSymbol := false
	return strings.Map(func(r rune) rune {
		// Between letters, a joiner is part of the spelling.
		joinsEmoji := r == joiner && afterSymbol
		if joinsEmoji || modifiesEmoji(r) {
			return -1
		}
		afterSymbol = r >= firstSymbol && !unicode.IsLetter(r)
		return r
	}, text)
}

func modifiesEmoji(r rune) bool {
	const (
		asEmoji = '\ufe0f'
		keycap  = '\u20e3'
	)
	isSkinTone := r >= 0x1f3fb && r <= 0x1f3ff
	return isSkinTone || r == asEmoji || r == keycap
}

// When is a time as the board shows it.
func When(at time.Time) string { return at.Local().Format("Jan 2 15:04") }

// Width counts the cells that a line takes.
func (t *Theme) Width(text string) int {
	if schema.IsPrintableASCII(text) {
		return len(text)
	}
	return t.Measure.StringWidth(text)
}

// Cut ends a line with an ellipsis if it is wider than width.
func (t *Theme) Cut(text string, width int) string {
	if t.Width(text) <= width {
		return text
	}
	return t.Measure.Truncate(text, max(width, 0), "…")
}

// Fit cuts or pads a line to a width.
func (t *Theme) Fit(text string, width int) string {
	has := t.Width(text)
	if has > width {
		text = t.Cut(text, width)
		has = t.Width(text)
	}
	return text + strings.Repeat(" ", max(width-has, 0))
}

// Spread sets right against the right edge, and cuts left to make room.
func (t *Theme) Spread(left, right string, width int) string {
	return t.Fit(left, width-t.Width(right)) + right
}

// Wrap makes anyone's text safe, and breaks it into lines.
func (t *Theme) Wrap(text string, width int) []string {
	return strings.Split(t.Measure.Wrap(Printable(text), max(width, 1), ""), "\n")
}

// Indented wraps text under a lead, so that none of it can pass for a heading.
func (t *Theme) Indented(lead, text string, width int) []string {
	lines := t.Wrap(text, width-t.Width(lead))
	indent := strings.Repeat(" ", t.Width(lead))
	for i, line := range lines {
		lines[i] = lead + line
		lead = indent
	}
	return lines
}

// Excerpt is the start of anyone's text, in at most maxLines lines.
func (t *Theme) Excerpt(text string, width, maxLines int) []string {
	// The text may be a megabyte long, so only as much as could show is wrapped.
	text = startOf(text, (maxLines+1)*max(width, 1)*utf8.UTFMax)
	if text == "" {
		return nil
	}
	lines := t.Wrap(text, width)
	if len(lines) <= maxLines {
		return lines
	}
	last := t.Cut(lines[maxLines-1]+" "+lines[maxLines]+"…", width)
	return append(lines[:maxLines-1], last)
}

// startOf returns a text's first words with one space between them, and an ellipsis if it goes on beyond maxBytes.
func startOf(text string, maxBytes int) string {
	var start []byte
	for word := range strings.FieldsSeq(text) {
		if len(start) > 0 {
			start = append(start, ' ')
		}
		start = append(start, word[:min(len(word), maxBytes+1)]...)
		if len(start) > maxBytes {
			return strings.ToValidUTF8(string(start[:maxBytes]), "") + "…"
		}
	}
	return strings.ToValidUTF8(string(start), "")
}
