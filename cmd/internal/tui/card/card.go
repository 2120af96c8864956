// Package card draws the cards of the live board.
package card

import (
	"slices"
	"strings"

	"charm.land/lipgloss/v2"

	"kangentic/cmd/internal/tui/canvas"
	"kangentic/cmd/internal/tui/theme"
	"kangentic/hooks"
	"kangentic/schema"
)

const (
	titleLines   = 2
	previewLines = 3
)

// Focus says what the cursor has to do with a card.
type Focus int

// Each Focus has a border of its own.
const (
	Unselected Focus = iota
	Selected
	Carried
)

// Look says how to draw a card.
type Look struct {
	Width int
	// Rows is the most lines that a compact card takes. It is 0 for a card in full.
	Rows   int
	Focus  Focus
	Marked bool
}

// Painter draws the cards of an overview. It keeps what it drew, since wrapping text is most of a frame's cost.
type Painter struct {
	canvas   *canvas.Canvas
	overview *hooks.Overview
	drawn    map[drawing][]string
}

type drawing struct {
	task schema.TaskID
	look Look
}

// NewPainter returns a painter. Call its Forget whenever the overview or the theme changes.
func NewPainter(c *canvas.Canvas, overview *hooks.Overview) *Painter {
	return &Painter{canvas: c, overview: overview, drawn: map[drawing][]string{}}
}

// Forget has every card drawn again.
func (p *Painter) Forget() { clear(p.drawn) }

// Lines returns a card with its border. A card that has not been read yet is an ellipsis.
func (p *Painter) Lines(id schema.TaskID, look Look) []string {
	card := p.overview.Cards[id]
	if card == nil || look.Focus != Unselected || IsAnimated(card) {
		return p.draw(card, look)
	}
	key := drawing{task: id, look: look}
	if p.drawn[key] == nil {
		p.drawn[key] = p.draw(card, look)
	}
	return p.drawn[key]
}

func (p *Painter) draw(card *hooks.Card, look Look) []string {
	if look.Rows > 0 {
		return p.drawCompact(card, look)
	}
	t := &p.canvas.Theme
	frame := border(t, card, look.Focus)
	if card == nil {
		return t.Framed(frame, []string{t.Dim.Styled("…")}, look.Width)
	}
	frame.Title = name(t, card, look)
	frame.TopRight = priority(t, card.Priority)
	frame.Footer = tags(t, card)

	inner := look.Width - theme.FrameWidth
	title := t.Excerpt(card.Title, inner, titleLines)
	if look.Focus != Unselected {
		theme.StyleAll(t.Strong, title)
	}
	lines := slices.Concat(title, standing(p.canvas, card, inner), p.preview(card, inner), t.Flow(badges(t, card), inner))
	return t.Framed(frame, lines, look.Width)
}

// name is the card's id, after its mark if it has one.
func name(t *theme.Theme, card *hooks.Card, look Look) string {
	if look.Marked {
		return t.ChosenTab("◉ " + card.ShortID)
	}
	return t.Dim.Styled(card.ShortID)
}

func border(t *theme.Theme, card *hooks.Card, focus Focus) theme.Frame {
	switch {
	case focus == Carried:
		return theme.Frame{Border: lipgloss.DoubleBorder(), Style: t.Accent}
	case focus == Selected:
		return theme.Frame{Border: lipgloss.ThickBorder(), Style: t.Accent}
	case card != nil && card.NeedsPerson():
		return theme.Frame{Border: lipgloss.RoundedBorder(), Style: t.Warn}
	}
	return theme.Frame{Border: lipgloss.RoundedBorder(), Style: t.Line}
}

func priority(t *theme.Theme, level schema.Priority) string {
	switch level {
	case schema.PriorityNone:
		return ""
	case schema.PriorityUrgent:
		return t.Bad.Bold().Styled(string(level))
	case schema.PriorityHigh:
		return t.Warn.Styled(string(level))
	}
	return t.Dim.Styled(theme.OneLine(string(level)))
}

func tags(t *theme.Theme, card *hooks.Card) string {
	var words []string
	if card.Assignee != "" {
		words = append(words, "@"+strings.TrimPrefix(card.Assignee, "@"))
	}
	for _, label := range card.Labels {
		words = append(words, "#"+string(label))
	}
	if len(words) == 0 {
		return ""
	}
	return t.Dim.Styled(theme.OneLine(strings.Join(words, " ")))
}

// preview is what a live agent says, and otherwise the description.
func (p *Painter) preview(card *hooks.Card, width int) []string {
	t := &p.canvas.Theme
	lines := p.agentSays(card, width-1)
	if len(lines) == 0 {
		return theme.StyleAll(t.Dim, t.Excerpt(card.Description, width, 1))
	}
	for i, line := range lines {
		lines[i] = t.Shade.Styled("▏" + t.Fit(line, width-1))
	}
	return lines
}

func (p *Painter) agentSays(card *hooks.Card, width int) []string {
	wanted := p.overview.Config.CardPreview
	if !IsLive(card) || wanted == schema.PreviewDescription {
		return nil
	}
	recent := card.Session.Recent
	if wanted != schema.PreviewRecent || len(recent) == 0 {
		return p.canvas.Excerpt(card.Session.LastMessage, width, previewLines)
	}
	var lines []string
	for _, message := range recent[max(len(recent)-previewLines, 0):] {
		lines = append(lines, p.canvas.Excerpt(message, width, 1)...)
	}
	return lines
}
