package threads

import (
	"slices"
	"strings"
	"testing"
)

// In these files a space ends a line, _ stands for a space, and * marks the line of the thread.
func marked(file string) (lines text, index int) {
	words := strings.Split(file, " ")
	index = slices.IndexFunc(words, func(word string) bool { return strings.HasPrefix(word, "*") })
	content := strings.NewReplacer(" ", "\n", "*", "", "_", " ").Replace(file)
	return textOf([]byte(content + "\n")), index
}

func TestAThreadFollowsItsLineOrIsOutdated(t *testing.T) {
	// An after with no mark is outdated.
	tests := map[string]struct{ before, after string }{
		"lines above":            {"a b *c d", "x y a b *c d"},
		"lines right beside":     {"a b *c d e", "a b x *c y d e"},
		"indented":               {"a *c d", "a if *__c end d"},
		"other line ends":        {"a *c d", "a\r *c\r d\r"},
		"changed":                {"a b *c d", "a b C d"},
		"emptied":                {"a *c", ""},
		"blank":                  {"a  b * c  d", "x a  b * c  d"},
		"moved far":              {"*a_distinctive_line b c", "1 2 3 4 5 *a_distinctive_line 6 7"},
		"a brace elsewhere":      {"a b c d *} e f g h", "a b c d e f g h 1 2 3 4 5 6 7 8 9 } 0"},
		"second of two":          {"a } b c *} d", "x x a } b c *} d"},
		"second of two, changed": {"a } b c *} d", "a } b c ) d"},
		"first of two, changed":  {"a *} b c } d", "a ) b c } d"},
		"the other has gone":     {"a } b c *} d", "a b c *} d"},
		"a copy comes above":     {"a b *c d e", "x c y a b *c d e"},
		"blocks swapped":         {"f a *ret end g b ret end", "g b ret end f a *ret end"},
		"same neighbours":        {"1 2 3 4 x 1 2 3 4 *x 1 2 3 4", "0 0 0 0 0 1 2 3 4 x 1 2 3 4 *x 1 2 3 4"},
		"same neighbours, gone":  {"1 2 3 4 x 1 2 3 4 *x 1 2 3 4", "1 2 3 4 x 1 2 3 4 y 1 2 3 4"},
		"one goes, one comes":    {"a b *ret c d e f ret g", "a b fix c d e f ret g ret h"},
		"among its like":         {"x x x x x x x *x x x x x x x", "x x x x x x x *x x x x x x x"},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			before, start := marked(test.before)
			after, want := marked(test.after)
			stored := surroundingsOf(before, start, 1).String()
			trail := trail{surroundings: parseSurroundings(stored), quote: before[start : start+1].quote(), start: start}

			got, found := trail.find(after)

			if !found {
				got = -1
			}
			if got != want {
				t.Errorf("found at index %d, want %d", got, want)
			}
		})
	}
}
