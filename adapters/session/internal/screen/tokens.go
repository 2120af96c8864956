package screen

import (
	"bytes"
	"unicode/utf8"
)

const (
	esc = 0x1b
	bel = 0x07
	can = 0x18
	sub = 0x1a

	// maxSequence bounds what an unterminated escape sequence can make us hold.
	maxSequence = 256 << 10
)

// nextToken returns the length of the run of text, or the one escape sequence,
// that data starts with; zero if the rest of it has yet to arrive. The
// emulator's own parser will not do: it ends a title at byte 0x9C, which is
// also a third of "✳".
func nextToken(data []byte) int {
	if data[0] != esc {
		if end := bytes.IndexByte(data, esc); end >= 0 {
			return end
		}
		return wholeRunes(data)
	}
	if len(data) < 2 {
		return 0
	}
	switch data[1] {
	case '[':
		return throughFinal(data, 2, '@')
	case ']', 'P', '_', '^', 'X':
		return throughTerminator(data)
	}
	return throughFinal(data, 1, '0')
}

func wholeRunes(text []byte) int {
	for i := len(text) - 1; i >= max(0, len(text)-utf8.UTFMax); i-- {
		if utf8.RuneStart(text[i]) && !utf8.FullRune(text[i:]) {
			return i
		}
	}
	return len(text)
}

func throughFinal(data []byte, from int, lowestFinal byte) int {
	for i := from; i < len(data); i++ {
		b := data[i]
		switch {
		case b == esc || b >= utf8.RuneSelf:
			return i // cut short
		case b >= lowestFinal || b == can || b == sub:
			return i + 1
		}
	}
	return 0
}

func throughTerminator(data []byte) int {
	for i := 2; i < len(data); i++ {
		b := data[i]
		switch {
		case b == bel || b == can || b == sub:
			return i + 1
		case b != esc:
			continue
		case i+1 == len(data):
			return 0
		case data[i+1] == '\\':
			return i + 2
		default:
			return i // cut short
		}
	}
	return 0
}

// isQuery reports whether a control sequence, given without its "ESC [", makes a terminal answer.
func isQuery(body string) bool {
	switch body[len(body)-1] {
	case 'c', 'n', 't':
		return true
	case 'p':
		return len(body) > 1 && body[len(body)-2] == '$'
	case 'q':
		return body[0] == '>'
	case 'u', 'm', 'S':
		return body[0] == '?'
	}
	return false
}
