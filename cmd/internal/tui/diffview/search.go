package diffview

import (
	"regexp"
	"strings"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"kangentic/cmd/internal/tui/dialog"
	"kangentic/cmd/internal/tui/theme"
)

// search is the words that the person looks for. Case counts only if they have a capital.
type search struct {
	words string
	// pattern was made from compiled.
	compiled string
	pattern  *regexp.Regexp
}

// matchesIn returns the matches that touch some bytes of a text.
func (s *search) matchesIn(text string, part stretch) []stretch {
	if s.words == "" {
		return nil
	}
	if s.compiled != s.words {
		expression := regexp.QuoteMeta(theme.Printable(s.words))
		if s.words == strings.ToLower(s.words) {
			expression = "(?i)" + expression
		}
		s.pattern = regexp.MustCompile(expression)
		s.compiled = s.words
	}
	reach := len(s.words) * utf8.UTFMax // a match may run on from one row of a wrapped line to the next
	start := max(part.from-reach, 0)
	var matches []stretch
	for _, found := range s.pattern.FindAllStringIndex(text[start:min(part.to+reach, len(text))], -1) {
		if match := (stretch{from: start + found[0], to: start + found[1]}); match.to > part.from && match.from < part.to {
			matches = append(matches, match)
		}
	}
	return matches
}

// startsIn reports whether a match starts in a file's name, a line of code or a thread.
func (s *search) startsIn(in *section, r *row) bool {
	text := r.text
	part := stretch{from: r.from, to: r.to}
	switch r.kind {
	case headingRow:
		text = in.name
		part.to = len(text)
	case threadRow:
		text = ansi.Strip(text)
		part.to = len(text)
	}
	matches := s.matchesIn(text, part)
	return len(matches) > 0 && matches[len(matches)-1].from >= part.from
}

func (v *View) openSearch() tea.Cmd {
	v.search.words = ""
	box, blink := dialog.NewSearch(&v.Canvas.Theme, &v.search.words, func() {
		if v.search.words != "" && !v.doc.isEmpty() && !v.search.startsIn(v.window.section(), v.window.row()) {
			v.goToMatch(1)
		}
	})
	v.Dialogs.Open(box)
	return blink
}

// goToMatch looks in folded files too.
func (v *View) goToMatch(direction int) {
	if v.search.words == "" {
		v.Notice.Say("There is nothing to search for yet; / starts a search.")
		return
	}
	everywhere := func(*section) bool { return true }
	found, ok := v.doc.seek(v.window.cursor, direction, everywhere, v.search.startsIn)
	if !ok {
		v.Notice.Say("\"" + v.search.words + "\" is not in this diff.")
		return
	}
	if found.compare(v.window.cursor)*direction <= 0 {
		v.Notice.Say("The search went round from the other end.")
	}
	v.window.jump(found)
}
