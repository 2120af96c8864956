package schema

import (
	"encoding/binary"
	"io"
	"strings"
	"unicode"

	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// TextReader reads a file that a person saved as UTF-8, following a byte order mark if it has one.
func TextReader(r io.Reader) io.Reader {
	return transform.NewReader(r, textunicode.BOMOverride(transform.Nop))
}

// WithLF gives text one kind of line ending, whichever system saved it.
func WithLF(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

// Printable makes text safe to show on a terminal or to paste into one. Line
// feeds and tabs stay; every other control character becomes a visible symbol.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\t':
			return r
		case r < ' ':
			return '\u2400' + r // Unicode's Control Pictures block
		case unicode.IsControl(r), reordersText(r):
			return unicode.ReplacementChar
		}
		return r
	}, strings.ReplaceAll(text, "\r\n", "\n"))
}

// reordersText is true of the marks that change the direction of the text around them.
func reordersText(r rune) bool {
	isOverride := r >= '\u202a' && r <= '\u202e'
	isIsolate := r >= '\u2066' && r <= '\u2069'
	return isOverride || isIsolate
}

// singleSpaced puts one space in the place of each run of white space.
func singleSpaced(text string) string { return strings.Join(strings.Fields(text), " ") }

// OneLine is Printable for text that must stay on one line.
func OneLine(text string) string {
	if IsPrintableASCII(text) {
		return text
	}
	return strings.Map(func(r rune) rune {
		if r == '\n' || r == '\t' {
			return ' '
		}
		return r
	}, Printable(text))
}

// IsPrintableASCII is true of most text, which then needs no escaping and is as wide as it is long.
func IsPrintableASCII(text string) bool {
	const ones = 0x0101010101010101
	for ; len(text) >= 8; text = text[8:] {
		// This tests eight bytes at once. Each term sets the top bit of a byte that is out of range.
		word := binary.LittleEndian.Uint64([]byte(text[:8]))
		belowSpace := word - ' '*ones
		aboveTilde := word | (word + ones)
		if (belowSpace|aboveTilde)&(0x80*ones) != 0 {
			return false
		}
	}
	for i := range len(text) {
		if text[i] < ' ' || text[i] > '~' {
			return false
		}
	}
	return true
}
