package schema

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// Nearest returns up to three candidates that word may be a slip for, the
// closest first. It ignores case, and also looks at the words inside a candidate.
func Nearest(word string, candidates []string) []string {
	const most = 3
	word = strings.ToLower(strings.TrimSpace(word))
	if word == "" || len(word) > maxKeyBytes {
		return nil
	}
	type match struct {
		candidate string
		rank      int
	}
	var matches []match
	for _, candidate := range candidates {
		if rank, ok := closeness(word, strings.ToLower(candidate)); ok {
			matches = append(matches, match{candidate: candidate, rank: rank})
		}
	}
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Compare(a.rank, b.rank) })
	var nearest []string
	for _, m := range matches {
		if len(nearest) < most && !slices.Contains(nearest, m.candidate) {
			nearest = append(nearest, m.candidate)
		}
	}
	return nearest
}

// closeness ranks by the number of typos, and puts a match of the whole
// candidate before an equally good match of a part.
func closeness(word, candidate string) (rank int, ok bool) {
	length := utf8.RuneCountInString(word)
	limit := min(max(length/3, 1), 3)
	whole := typos(word, candidate, limit)
	part := limit + 1
	if length >= 3 {
		wanted := splitWords(word)
		words := splitWords(candidate)
		phrase := strings.Join(wanted, " ")
		for i := 0; len(wanted) > 0 && i+len(wanted) <= len(words); i++ {
			part = min(part, typos(phrase, strings.Join(words[i:i+len(wanted)], " "), limit))
		}
		if strings.Contains(candidate, word) {
			part = 0
		}
	}
	rank = min(2*whole, 2*part+1)
	return rank, min(whole, part) <= limit
}

func splitWords(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) })
}

// typos counts the edits from a to b, up to limit+1. Two swapped neighbours are one edit.
func typos(a, b string, limit int) int {
	if gap := utf8.RuneCountInString(a) - utf8.RuneCountInString(b); max(gap, -gap) > limit {
		return limit + 1
	}
	edits := levenshtein.ComputeDistance(a, b)
	if edits < 2 || edits > limit+1 {
		return min(edits, limit+1)
	}
	letters := []rune(a)
	for i := 1; i < len(letters); i++ {
		swapped := slices.Clone(letters)
		swapped[i-1], swapped[i] = swapped[i], swapped[i-1]
		edits = min(edits, 1+levenshtein.ComputeDistance(string(swapped), b))
	}
	return edits
}
