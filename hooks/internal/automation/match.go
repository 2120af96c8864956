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
		switch {
		case unicode.In(r, unicode.L, unicode.N, unicode.Mn, unicode.Mc) && !unicode.Is(unicode.Variation_Selector, r):
			out = append(out, r)
		case len(out) == 0 || out[len(out)-1] != ' ':
			out = append(out, ' ')
		}
	}
	return string(out)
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

// covers reports whether a pattern matches the whole of a normalised line. Only a * that the pattern's author wrote is a wildcard.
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
	for _, piece := range pieces[1:last] {
		if found {
			_, rest, found = strings.Cut(rest, piece)
		}
	}
	return found && strings.HasSuffix(rest, pieces[last])
}

// judgeText says whether patterns let a row run after a text, and whether any of them matched it at all.
func judgeText(patterns []schema.TextPattern, text string, variables schema.Variables) (runs, hit bool) {
	line := finalLine(text)
	if line == "" {
		return false, false
	}
	onlyExcludes := true
	for _, pattern := range patterns {
		onlyExcludes = onlyExcludes && pattern.Exclude
		if covers(pattern.Text, line, variables) {
			if pattern.Exclude {
				return false, true
			}
			hit = true
		}
	}
	return hit || onlyExcludes, hit
}
