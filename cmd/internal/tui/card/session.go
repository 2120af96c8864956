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
func IsWorking(state schema.SessionState) bool { return hooks.SessionTone(state) == hooks.ToneWorking }

// IsAnimated reports whether the card shows the spinner or a countdown.
func IsAnimated(card *hooks.Card) bool {
	standing := card.Standing()
	return standing.Tone == hooks.ToneWorking || standing.Kind == hooks.StandingRetry
}

// SessionState draws a session's state as a sign and a word.
func SessionState(c *canvas.Canvas, state schema.SessionState) string {
	style := headlineStyle(&c.Theme, hooks.SessionTone(state))
	return style.Styled(sessionSign(c, state) + " " + theme.OneLine(string(state)))
}

func sessionSign(c *canvas.Canvas, state schema.SessionState) string {
	if IsWorking(state) {
		return c.Spinner
	}
	switch state {
	case schema.SessionWaiting:
		return "!"
	case schema.SessionFailed:
		return "✗"
	case schema.SessionIdle:
		return "●"
	case schema.SessionQueued:
		return "○"
	}
	return "■"
}
