package card

import (
	"cmp"
	"fmt"
	"time"

	"github.com/charmbracelet/x/ansi"

	"kangentic/cmd/internal/tui/canvas"
	"kangentic/cmd/internal/tui/theme"
	"kangentic/hooks"
	"kangentic/schema"
)

const reasonLines = 2

// status is what a card is doing or waiting for, and why. It has no headline if there is nothing to say.
type status struct {
	headline    string
	reason      string
	reasonStyle ansi.Style
}

func standing(c *canvas.Canvas, card *hooks.Card, width int) []string {
	s := statusOf(c, card)
	if s.headline == "" {
		return nil
	}
	reason := theme.StyleAll(s.reasonStyle, c.Excerpt(s.reason, width, reasonLines))
	return append([]string{s.headline}, reason...)
}

func statusOf(c *canvas.Canvas, card *hooks.Card) status {
	switch {
	case card.Shift != "":
		return status{headline: c.Good.Styled(c.Spinner + " " + theme.OneLine(string(card.Shift)) + "…")}
	case card.DeleteAsked:
		return status{headline: c.Warn.Bold().Styled("! asks to delete")}
	case card.Stage == hooks.IsBlocked:
		return status{headline: c.Bad.Bold().Styled("✗ blocked"), reason: card.BlockedReason, reasonStyle: c.Bad}
	case card.Stage == hooks.AtGate:
		return status{headline: c.Warn.Bold().Styled("! needs approval")}
	case card.Stage == hooks.Heading:
		return status{headline: c.Dim.Styled("→ waits to move"), reason: "to " + card.HeadingFor, reasonStyle: c.Dim}
	case card.Stage == hooks.Canceled:
		return status{headline: c.Dim.Styled("■ " + string(card.Stage))}
	case isWithTeammate(card):
		name := cmp.Or(card.Teammate.By.Name(), "a teammate")
		return status{
			headline:    c.Accent.Styled("◆ " + theme.OneLine(name)),
			reason:      "has " + string(card.Teammate.Agent) + " on it",
			reasonStyle: c.Dim,
		}
	case card.Stage == hooks.InRun && !IsLive(card):
		return status{headline: c.Accent.Styled("◆ runs elsewhere")}
	case card.Session == nil && card.Stage == hooks.ReadyToRun:
		return status{headline: c.Dim.Styled("○ ready to run")}
	case card.Session == nil:
		return status{}
	case !IsLive(card) && card.Worktree == "":
		return status{}
	}
	return sessionStatus(c, card.Session)
}

func isWithTeammate(card *hooks.Card) bool {
	if card.Teammate == nil || IsLive(card) {
		return false
	}
	return card.Teammate.State.Live() || card.Stage == hooks.InRun
}

func sessionStatus(c *canvas.Canvas, session *hooks.Session) status {
	if !session.RetryAt.IsZero() {
		left := max(time.Until(session.RetryAt), 0).Round(time.Second)
		return status{headline: c.Warn.Styled(fmt.Sprint("↻ retry in ", left))}
	}
	reasonStyle := c.Dim
	switch session.State {
	case schema.SessionWaiting:
		reasonStyle = c.Warn
	case schema.SessionFailed:
		reasonStyle = c.Bad
	}
	agent := c.Dim.Styled(" " + theme.OneLine(string(session.Agent)))
	return status{headline: SessionState(c, session.State) + agent, reason: session.Reason, reasonStyle: reasonStyle}
}
