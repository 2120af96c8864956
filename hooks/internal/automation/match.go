package automation

import (
	"slices"
	"strings"
	"unicode"

	"kangentic/schema"
)

// normalize leaves a text's words, in lower case, so that "**Verdict:** Blocked." is "verdict blocked ".
func normalize(text string) string {
	var out []rune
	for _, r := range strings.ToLower(text) {
		if isInWord(r) {
			out = append(out, r)
		} else if len(out) == 0 || out[len(out)-1] != ' ' {
			out = append(out, ' ')
		}
	}
	return string(out)
}

// isInWord is true of letters, digits and accents. The selector that follows an emoji counts as an accent in Unicode.
func isInWord(r rune) bool {
	return unicode.In(r, unicode.L, unicode.N, unicode.Mn, unicode.Mc) && !unicode.Is(unicode.Variation_Selector, r)
}

// finalLine is the last line that has a word in it, normalised.
func finalLine(text string) string {
	for _, line := range slices.Backward(strings.Split(schema.WithLF(text), "\n")) {
		if words := strings.TrimSpace(normalize(line)); words != "" {
			return words
		}
	}
	return ""
}

// covers reports whether a pattern matches the whole of a normalised line.
// Only a * that the pattern's author wrote is a wildcard.
func covers(pattern, line string, variables schema.Variables) bool {
	pieces := strings.Split(pattern, "*")
	for i, piece := range pieces {
		pieces[i] = normalize(variables.Text(piece))
	}
	last := len(pieces) - 1
	pieces[0] = strings.TrimLeft(pieces[0], " ")
	pieces[last] = strings.TrimRight(pieces[last], " ")
	if last == 0 {
		return line == pieces[0]
	}
	rest, found := strings.CutPrefix(line, pieces[0])
	if !found {
		return false
	}
	for _, piece := range pieces[1:last] {
		_, rest, found = strings.Cut(rest, piece)
		if !found {
			return false
		}
	}
	return strings.HasSuffix(rest, pieces[last])
}

// textFits says whether patterns let a row run after a text, and whether any of them matched it at all.
// Patterns that only exclude let through every text that they do not match.
func textFits(patterns []schema.TextPattern, text string, variables schema.Variables) (fits, matched bool) {
	line := finalLine(text)
	if line == "" {
		return false, false
	}
	onlyExcludes := true
	for _, pattern := range patterns {
		if !pattern.Exclude {
			onlyExcludes = false
		}
		if !covers(pattern.Text, line, variables) {
			continue
		}
		if pattern.Exclude {
			return false, true
		}
		matched = true
	}
	return matched || onlyExcludes, matched
}
