package card

import (
	"slices"

	"kangentic/cmd/internal/tui/theme"
	"kangentic/hooks"
)

// drawCompact draws a card as at most rows lines, beside a bracket that stands for its border.
// What matters most comes first, since the rest is cut off.
func (p *Painter) drawCompact(card *hooks.Card, look Look) []string {
	const margins = 3
	t := &p.canvas.Theme
	inner := look.Width - margins
	content := []string{t.Dim.Styled("…")}
	if card != nil {
		content = p.compactContent(card, look, inner)
	}

	frame := border(t, card, look.Focus)
	lines := make([]string, len(content))
	for i, line := range content {
		edge := frame.Border.Left
		switch {
		case len(content) == 1:
		case i == 0:
			edge = frame.Border.TopLeft
		case i == len(content)-1:
			edge = frame.Border.BottomLeft
		}
		lines[i] = frame.Style.Styled(edge) + " " + t.Fit(line, inner) + " "
	}
	return lines
}

func (p *Painter) compactContent(card *hooks.Card, look Look, width int) []string {
	t := &p.canvas.Theme
	status := statusOf(p.canvas, card)
	// The headline and the marks of attention are what the standing has besides its reason.
	reason := theme.StyleAll(status.reasonStyle, t.Excerpt(status.reason, width, reasonLines))
	signs := slices.DeleteFunc(standing(p.canvas, card, width), func(line string) bool { return slices.Contains(reason, line) })
	indicators := t.Flow(slices.Concat(signs, badges(t, card)), width)
	words := theme.StyleAll(status.reasonStyle, t.Excerpt(status.reason, width, 1))
	if len(words) == 0 && IsLive(card) {
		words = p.preview(card, width)
	}

	lines := []string{compactTitle(t, card, look, width)}
	if look.Rows == 2 && ShowsPrompt(card) {
		// The key y allows this, so it goes before every badge.
		prompt := theme.StyleAll(status.reasonStyle, t.Excerpt("! "+status.reason, width, 1))
		return append(lines, prompt...)
	}
	// Given a third line, what the agent says or asks is worth more than a second line of badges.
	room := look.Rows - len(lines)
	if room > 1 && len(words) > 0 {
		room--
	}
	lines = append(lines, cutShort(t, indicators, room, width)...)
	lines = append(lines, words...)
	return lines[:min(len(lines), look.Rows)]
}

// cutShort ends the last line that it keeps with an ellipsis, if it drops any.
func cutShort(t *theme.Theme, lines []string, rows, width int) []string {
	if len(lines) <= rows {
		return lines
	}
	last := t.Cut(lines[rows-1]+"  "+lines[rows]+"…", width)
	return append(lines[:rows-1], last)
}

func compactTitle(t *theme.Theme, card *hooks.Card, look Look, width int) string {
	const leastForPriority = 40
	title := ""
	if excerpt := t.Excerpt(card.Title, width, 1); len(excerpt) > 0 {
		title = excerpt[0]
	}
	if look.Focus != Unselected {
		title = t.Strong.Styled(title)
	}
	line := name(t, card, look) + " " + title
	if level := priority(t, card.Priority); level != "" && width >= leastForPriority {
		return t.Spread(line, " "+level, width)
	}
	return line
}
