package card

import (
	"fmt"
	"strings"

	"kangentic/cmd/internal/tui/theme"
	"kangentic/gitboard"
	"kangentic/hooks"
)

// badges are the short indicators at the bottom of a card.
func badges(t *theme.Theme, card *hooks.Card) []string {
	var drawn []string
	if IsLive(card) && card.Session.ContextPercent != nil {
		drawn = append(drawn, contextBar(t, *card.Session.ContextPercent))
	}
	if pull := card.PullRequestStatus; pull != nil {
		drawn = append(drawn, toneStyle(t, hooks.PullRequestTone(pull)).Styled(theme.OneLine("PR "+pull.Badge())))
	}
	if badge := card.Work.Badge(); badge != "" {
		drawn = append(drawn, toneStyle(t, card.Work.Tone()).Styled(theme.OneLine(badge)))
	}
	if card.Behind > 0 {
		drawn = append(drawn, t.Warn.Styled(fmt.Sprintf("base %d behind", card.Behind)))
	}
	if card.FetchFailed {
		drawn = append(drawn, t.Warn.Styled("base fetch failed"))
	}
	if card.Unfinished > 0 {
		drawn = append(drawn, t.Dim.Styled("after "+gitboard.Count(card.Unfinished, "task")))
	}
	return drawn
}

// contextBar shows how full the agent's context window is.
func contextBar(t *theme.Theme, percent int) string {
	const (
		cells      = 8
		nearlyFull = 80
	)
	style := t.Accent
	if percent >= nearlyFull {
		style = t.Warn
	}
	rounded := (percent*cells + 50) / 100
	filled := max(min(rounded, cells), 0)
	bar := style.Styled(strings.Repeat("█", filled)) + t.Line.Styled(strings.Repeat("░", cells-filled))
	return bar + t.Dim.Styled(fmt.Sprintf(" %d%%", percent))
}
