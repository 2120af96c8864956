package card

import (
	"kangentic/cmd/internal/tui/canvas"
	"kangentic/cmd/internal/tui/theme"
	"kangentic/hooks"
	"kangentic/schema"
)

// IsLive reports whether the card has a session in this clone that has not ended.
func IsLive(card *hooks.Card) bool { return card.Session != nil && card.Session.State.Live() }

// IsWorking reports whether a state is drawn with the spinner.
func IsWorking(state schema.SessionState) bool {
	return state == schema.SessionRunning || state == schema.SessionStarting
}

// IsAnimated reports whether the card shows the spinner or a countdown.
func IsAnimated(card *hooks.Card) bool {
	if card.Shift != "" {
		return true
	}
	if card.Session == nil {
		return false
	}
	return IsWorking(card.Session.State) || !card.Session.RetryAt.IsZero()
}

// SessionState draws a session's state as a sign and a word.
func SessionState(c *canvas.Canvas, state schema.SessionState) string {
	word := theme.OneLine(string(state))
	switch state {
	case schema.SessionRunning, schema.SessionStarting:
		return c.Good.Styled(c.Spinner + " " + word)
	case schema.SessionWaiting:
		return c.Warn.Bold().Styled("! " + word)
	case schema.SessionFailed:
		return c.Bad.Bold().Styled("✗ " + word)
	case schema.SessionIdle:
		return c.Accent.Styled("● " + word)
	case schema.SessionQueued:
		return c.Dim.Styled("○ " + word)
	default:
		return c.Dim.Styled("■ " + word)
	}
}
