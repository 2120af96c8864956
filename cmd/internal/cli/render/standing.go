package render

import (
	"fmt"
	"time"

	"kangentic/gitboard"
	"kangentic/hooks"
	"kangentic/schema"
)

// Standing is one word for a card: its stage in a pipeline, unless its session's state says more.
func (p Painter) Standing(task *hooks.Task) string {
	hasLiveSession := task.Session != nil && task.Session.State.Live()
	stage := string(task.Stage)
	switch {
	case task.Stage == "", task.Stage == hooks.InRun && hasLiveSession:
		return p.sessionState(task.Session)
	case task.Stage == hooks.IsBlocked:
		return p.Color(Red, stage)
	case task.Stage == hooks.AtGate:
		return p.Color(Yellow, stage)
	default:
		return p.Faint(stage)
	}
}

func (p Painter) sessionState(session *hooks.Session) string {
	if session == nil {
		return ""
	}
	state := schema.OneLine(string(session.State))
	switch session.State {
	case schema.SessionRunning, schema.SessionStarting:
		return p.Color(Green, state)
	case schema.SessionWaiting, schema.SessionIdle:
		return p.Color(Yellow, state)
	case schema.SessionFailed:
		return p.Color(Red, state)
	default:
		return p.Faint(state)
	}
}

// sessionNote is the last line of a card on the board. It is empty if the session has nothing to tell.
func (p Painter) sessionNote(session *hooks.Session, now time.Time) string {
	switch {
	case session == nil:
		return ""
	case !session.RetryAt.IsZero():
		return p.Color(Yellow, "retry in "+countdown(now, session.RetryAt).String())
	case session.Reason != "" && session.State != schema.SessionSuspended:
		return p.Color(Yellow, "! "+schema.OneLine(session.Reason))
	case session.State.Live() && session.LastMessage != "":
		return p.Faint("> " + schema.OneLine(gitboard.Excerpt(session.LastMessage)))
	}
	return ""
}

// StageLine is a card's stage in a pipeline, with the command that takes it further.
func StageLine(task hooks.Task) string {
	switch task.Stage {
	case hooks.IsBlocked:
		return fmt.Sprintf("blocked: %s; `kangentic retry %s` runs it again", task.BlockedReason, task.ShortID)
	case hooks.AtGate:
		return fmt.Sprintf("waits for `kangentic approve %s` or `reject %[1]s`", task.ShortID)
	case hooks.ReadyToRun:
		return fmt.Sprintf("ready for a worker, or for `kangentic spawn %s`", task.ShortID)
	case hooks.Heading:
		return "moves to " + task.HeadingFor + " when it can"
	}
	return string(task.Stage)
}

// StateWithReason is a session's state, and why it is in that state if that is known.
func StateWithReason(state schema.SessionState, reason string) string {
	if reason == "" {
		return string(state)
	}
	return fmt.Sprintf("%s (%s)", state, reason)
}
