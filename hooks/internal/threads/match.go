package threads

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// Lines are found by what they say and by what is around them, never by comparing commits. So uncommitted code,
// a rebase and a clone that lacks the commit are all one case.

const (
	// reach is how many neighbours on each side are remembered. Blank lines do not count.
	reach = 4
	// longestLine is where a quoted line is cut, so that one line of minified code cannot fill the board.
	longestLine = 500
	// samePlace is what a neighbour counts for that is as near as it was. The nearest counts twice.
	samePlace = 3
	// fairFit is what is left when a line has been put on each side, and goodFit is half of the best.
	fairFit = 2 * reach
	goodFit = (reach + 1) * samePlace
	// edge stands for the start or the end of the file.
	edge = "-"
)

// text is a file's lines, as they are quoted.
type text []line

type line struct {
	quoted string
	// digest is empty for a blank line.
	digest string
}

func textOf(content []byte) text {
	var lines text
	for quoted := range strings.Lines(strings.ToValidUTF8(string(content), "\uFFFD")) {
		quoted = strings.TrimRight(quoted, "\r\n")
		if len(quoted) > longestLine {
			quoted = strings.ToValidUTF8(quoted[:longestLine], "") + "…"
		}
		lines = append(lines, line{quoted: quoted, digest: digestOf(quoted)})
	}
	return lines
}

// digestOf is too short to give a line away.
func digestOf(quoted string) string {
	trimmed := strings.TrimSpace(quoted)
	if trimmed == "" {
		return ""
	}
	sum := sha256.Sum256([]byte(trimmed))
	return hex.EncodeToString(sum[:2])
}

func (t text) quote() []string {
	quote := make([]string, len(t))
	for i := range t {
		quote[i] = t[i].quoted
	}
	return quote
}

// reads disregards indentation, which changes whenever code is wrapped in a block.
func (l line) reads(quoted string) bool {
	return strings.TrimSpace(l.quoted) == strings.TrimSpace(quoted)
}

// occurrences returns each index at which the quote starts.
func (t text) occurrences(quote []string) []int {
	var starts []int
	for start := 0; start+len(quote) <= len(t); start++ {
		if slices.EqualFunc(t[start:start+len(quote)], quote, line.reads) {
			starts = append(starts, start)
		}
	}
	return starts
}

// neighbours returns the digests of some lines that are not blank, going by step from an index.
func (t text) neighbours(from, step, count int) []string {
	const farthest = 100
	digests := make([]string, 0, count)
	for distance := 0; len(digests) < count; distance++ {
		i := from + step*distance
		if i < 0 || i >= len(t) || distance == farthest {
			return append(digests, edge)
		}
		if t[i].digest != "" {
			digests = append(digests, t[i].digest)
		}
	}
	return digests
}

// surroundings is what was around some lines when they were commented on.
type surroundings struct {
	// above and below start with the nearest line.
	above, below []string
	// The file had the same lines count times, and these were the one at index.
	index, count int
	// rival is the best fit that any of the others had.
	rival int
}

func surroundingsOf(t text, start, length int) surroundings {
	starts := t.occurrences(t[start : start+length].quote())
	s := surroundings{
		above: t.neighbours(start-1, -1, reach),
		below: t.neighbours(start+length, 1, reach),
		index: slices.Index(starts, start),
		count: len(starts),
	}
	for _, other := range starts {
		if other != start {
			s.rival = max(s.rival, s.fit(t, other, length))
		}
	}
	return s
}

const surroundingsFormat = "above %s below %s copy %d of %d rival %d"

func (s surroundings) String() string {
	return fmt.Sprintf(surroundingsFormat,
		strings.Join(s.above, "."), strings.Join(s.below, "."), s.index+1, s.count, s.rival)
}

// parseSurroundings takes what it cannot read for lines that stood once, with nothing known around them.
func parseSurroundings(around string) surroundings {
	var s surroundings
	var above, below string
	_, err := fmt.Sscanf(around, surroundingsFormat, &above, &below, &s.index, &s.count, &s.rival)
	if err != nil || s.index < 1 || s.index > s.count {
		return surroundings{count: 1}
	}
	s.index--
	s.above = strings.Split(above, ".")
	s.below = strings.Split(below, ".")
	return s
}

// fit says how much of the surroundings is around some lines of a text. It is 0 if none of it is.
func (s surroundings) fit(t text, start, length int) int {
	return likeness(s.above, t.neighbours(start-1, -1, 2*reach)) +
		likeness(s.below, t.neighbours(start+length, 1, 2*reach))
}

// likeness counts a neighbour most if it is as near as it was, and a little if lines have come or gone between.
func likeness(was, is []string) int {
	score := 0
	for i, digest := range was {
		switch {
		case i == 0 && is[i] == digest:
			score += 2 * samePlace
		case i < len(is) && is[i] == digest:
			score += samePlace
		case digest != edge && slices.Contains(is, digest):
			score++
		}
	}
	return score
}

// trail is all that is known of the lines that a thread is about.
type trail struct {
	surroundings
	quote []string
	// start is the index at which they were.
	start int
}

// best returns the start that fits best, and of several the one nearest to where the lines were.
func (t trail) best(starts []int, fit func(start int) int) (best, bestFit int) {
	distance := func(start int) int { return max(start-t.start, t.start-start) }
	bestFit = -1
	for _, start := range starts {
		score := fit(start)
		if score > bestFit || score == bestFit && distance(start) < distance(best) {
			best = start
			bestFit = score
		}
	}
	return best, bestFit
}

// find returns the index at which the lines are now. In doubt it finds nothing, since a thread beside the wrong code
// misleads more than an outdated one.
func (t trail) find(in text) (start int, found bool) {
	starts := in.occurrences(t.quote)
	if len(starts) == 0 {
		return 0, false
	}
	fit := func(start int) int { return t.fit(in, start, len(t.quote)) }
	best, bestFit := t.best(starts, fit)
	switch {
	case t.count == 1:
		return best, bestFit > 0 || isDistinctive(t.quote)
	case bestFit > t.rival+1: // clearly better than any other copy was
		return best, true
	case len(starts) < t.count: // a copy has gone, and it may be ours
		return 0, false
	case len(starts) == t.count:
		same := starts[t.index]
		return same, fit(same) >= fairFit
	}
	return best, bestFit >= goodFit
}

// isDistinctive is false of lines such as "}" or "return nil", which say nothing away from their neighbours.
func isDistinctive(quote []string) bool {
	const enoughLetters = 12
	letters := 0
	for _, r := range strings.Join(quote, "") {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			letters++
		}
	}
	return letters >= enoughLetters
}

// near returns the index of the line that stands where lines which have changed or gone were, and its fit.
func (t trail) near(in text) (start, fit int) {
	starts := make([]int, len(in))
	for i := range starts {
		starts[i] = i
	}
	return t.best(starts, func(start int) int { return t.fit(in, start, len(t.quote)) })
}

// claim says how surely a text is the file that held the lines, under another name. It is 0 if that is doubtful.
func (t trail) claim(in text) int {
	if start, found := t.find(in); found {
		if fit := t.fit(in, start, len(t.quote)); fit >= fairFit {
			return fit + fairFit
		}
	}
	if _, fit := t.near(in); fit >= goodFit {
		return fit
	}
	return 0
}
