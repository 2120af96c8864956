package adapters

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// startsWithSpinner reports whether a title begins with a braille or half-circle frame.
func startsWithSpinner(title string) bool {
	r, _ := utf8.DecodeRuneInString(title)
	braille := r >= '⠁' && r <= '⣿'
	halfCircle := r >= '◐' && r <= '◓'
	return braille || halfCircle
}

// lastLineStarting returns the index of the lowest line that starts with pointer, or -1.
func lastLineStarting(lines []string, pointer string) int {
	for i, line := range slices.Backward(lines) {
		if strings.HasPrefix(line, pointer) {
			return i
		}
	}
	return -1
}

// isUnderRule reports whether the line at index i, which may be -1, has a horizontal rule above it.
func isUnderRule(lines []string, i int) bool { return i > 0 && strings.HasPrefix(lines[i-1], "─") }

// hasNumberedChoice reports whether a line is a menu's selected entry, such as "> 1. Yes".
func hasNumberedChoice(lines []string, pointer string) bool {
	return slices.ContainsFunc(lines, func(line string) bool {
		choice, pointed := strings.CutPrefix(strings.TrimLeft(line, " │"), pointer+" ")
		afterNumber := strings.TrimLeft(choice, "0123456789")
		return pointed && afterNumber != choice && strings.HasPrefix(afterNumber, ". ")
	})
}

// endsWithHint reports whether the last line, where dialogs list their keys,
// holds one of the lower-case hints.
func endsWithHint(lines []string, hints ...string) bool {
	return showsHint(lines, 1, hints)
}

// showsHint reports whether one of the lowest lines holds one of the lower-case hints.
func showsHint(lines []string, depth int, hints []string) bool {
	text := strings.ToLower(strings.Join(lines[max(0, len(lines)-depth):], "\n"))
	return slices.ContainsFunc(hints, func(hint string) bool { return strings.Contains(text, hint) })
}
