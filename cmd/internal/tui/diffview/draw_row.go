package diffview

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"kangentic/cmd/internal/difftext"
	"kangentic/cmd/internal/tui/theme"
	"kangentic/gitboard"
	"kangentic/hooks"
)

func (v *View) drawRow(at place) string {
	t := &v.Canvas.Theme
	s := v.doc.sections[at.section]
	r := v.doc.row(at)
	isChosen := at.section == v.window.cursor.section && v.window.selection().holds(at.row) && !v.inList
	pointer := " "
	switch {
	case isChosen && at == v.window.cursor:
		pointer = t.Accent.Bold().Styled("›")
	case isChosen:
		pointer = t.Accent.Styled("┃")
	}
	indent := strings.Repeat(" ", s.gutter()-1)
	switch r.kind {
	case headingRow:
		return pointer + v.drawHeading(s, isChosen)
	case hunkRow:
		return pointer + indent + t.Accent.Styled(r.text)
	case codeRow:
		return pointer + v.drawCode(s, r, isChosen)
	case threadRow:
		return pointer + indent + r.text
	}
	return pointer + indent + t.Dim.Styled(r.text)
}

func (v *View) drawHeading(s *section, isChosen bool) string {
	t := &v.Canvas.Theme
	width := v.doc.width - 1
	lead := "▾ "
	if s.folded {
		lead = "▸ "
	}
	name := s.name
	var notes []string
	counts := ""
	if s.file != nil {
		lead += difftext.Letter(s.file) + " "
		name = difftext.Name(s.file)
		notes = difftext.Notes(s.file)
		counts = fmt.Sprintf("  +%d -%d", s.file.Added, s.file.Removed)
	}
	if open := s.openThreads(); open > 0 {
		notes = append(notes, gitboard.Count(open, "open thread"))
	}
	facts := t.Cut(" "+strings.Join(notes, ", "), width/2) + counts + " "
	name = cutStart(t, theme.OneLine(name), width-t.Width(lead+facts))
	style := t.Shade.Bold()
	if isChosen {
		style = style.ForegroundColor(t.AccentColor)
	}
	return style.Styled(t.Fit(lead+name, width-t.Width(facts))) + t.Shade.Styled(facts)
}

func (v *View) drawCode(s *section, r *row, isChosen bool) string {
	t := &v.Canvas.Theme
	number := func(n int) string {
		if n == 0 || r.from > 0 {
			return ""
		}
		return strconv.Itoa(n)
	}
	numbers := fmt.Sprintf("%*s %*s ", s.digits, number(r.line.Old), s.digits, number(r.line.New))
	sign := r.line.Kind.Sign()
	if r.from > 0 {
		sign = "↳"
	}
	numberStyle := t.Dim
	if isChosen {
		numberStyle = t.Accent.Reverse(true)
	}
	plain, edited := stylesOf(t, r.line)
	return numberStyle.Styled(numbers) + plain.Styled(sign) + v.paint(r, plain, edited)
}

// stylesOf returns the style of a line, and that of the part of it which was edited.
func stylesOf(t *theme.Theme, line *hooks.DiffLine) (plain, edited ansi.Style) {
	tint := lipgloss.LightDark(t.Dark)
	switch line.Kind {
	case hooks.LineAdded:
		return t.Good, t.Good.Bold().BackgroundColor(tint(lipgloss.Color("#c8f0d0"), lipgloss.Color("#173a21")))
	case hooks.LineRemoved:
		return t.Bad, t.Bad.Bold().BackgroundColor(tint(lipgloss.Color("#ffd9d6"), lipgloss.Color("#4a1d1d")))
	}
	return nil, nil
}

// paint styles a row's part of a line, piece by piece between the ends of its edit and of the search's matches.
func (v *View) paint(r *row, plain, edited ansi.Style) string {
	matches := v.search.matchesIn(r.text, stretch{from: r.from, to: r.to})
	cuts := []int{r.from, r.to}
	for _, each := range append(matches, r.edit) {
		cuts = append(cuts, min(max(each.from, r.from), r.to), min(max(each.to, r.from), r.to))
	}
	slices.Sort(cuts)
	cuts = slices.Compact(cuts)
	var text strings.Builder
	for i, from := range cuts[:len(cuts)-1] {
		style := plain
		switch {
		case slices.ContainsFunc(matches, func(match stretch) bool { return match.holds(from) }):
			style = v.Canvas.Warn.Reverse(true)
		case r.edit.holds(from):
			style = edited
		}
		text.WriteString(style.Styled(r.text[from:cuts[i+1]]))
	}
	return text.String()
}
