// Package transition decides what happens when a card changes column. It is
// pure: it returns steps, which the caller carries out or prints.
package transition

import (
	"fmt"
	"slices"

	"kangentic/schema"
)

// Plan returns the steps of a move.
func Plan(m Move) []Step {
	switch {
	case m.onlyRecords():
		return []Step{m.record()}
	case m.To.Role != "":
		// Also when the card stays: that finishes a move which a teammate made, or a crash cut short.
		return m.planTodoOrDone()
	case !m.wantsAgent():
		return m.planWithoutAgent()
	}
	launch := m.launch()
	if m.keepsSession(launch) {
		return m.planKeep(launch)
	}
	return m.planStart(launch)
}

func (m Move) onlyRecords() bool {
	if m.Intent == Reorder {
		return true
	}
	return m.stays() && m.Intent != Spawn && m.To.Role == ""
}

// wantsAgent reports whether the task is to have an agent after the move.
func (m Move) wantsAgent() bool {
	switch {
	case m.Intent == Spawn:
		return true
	case !m.To.AutoSpawn:
		return false
	case m.Intent == FollowColumn && !m.paused():
		return true
	}
	// No agent may start, but one that already suits the column may go on.
	return m.keepsSession(m.launch())
}

func (m Move) keepsSession(launch Launch) bool { return m.live() && m.whyRestart(launch) == "" }

func (m Move) planTodoOrDone() []Step {
	return slices.Concat([]Step{m.record()}, m.exitRows(), m.stop(), m.release(), m.enterRows(false))
}

func (m Move) planWithoutAgent() []Step {
	var steps []Step
	if m.From.Role == schema.RoleDone && m.HadWorktree {
		steps = append(steps, prepareWorktree()) // Done removed it
	}
	steps = append(steps, m.record())
	return slices.Concat(steps, m.exitRows(), m.stop(), m.enterRows(false))
}

func (m Move) planKeep(launch Launch) []Step {
	keep := Step{Action: KeepSession, Launch: &launch, Description: m.describeKeeping(launch)}
	return slices.Concat([]Step{m.record()}, m.exitRows(), []Step{keep}, m.enterRows(true))
}

// planStart starts an agent, after it has stopped the live one, if there is any.
func (m Move) planStart(launch Launch) []Step {
	launch.Continue = m.interruptsTurn(launch)

	record := m.record()
	pinsModel := m.Pins[schema.PinModel] != "" || m.Pins[schema.PinEffort] != ""
	if m.changesAgent() && pinsModel {
		record.Unpin = []schema.Pin{schema.PinModel, schema.PinEffort}
	}
	arrive := []Step{prepareWorktree(), record}

	stop := m.stop()
	if len(stop) > 0 {
		stop[0].Description += ": " + m.whyRestart(launch)
	}

	hasAgent := launch.Agent != ScriptAgent
	enter := withStart(m.enterRows(hasAgent), launch)

	if m.Fresh { // the worktree is replaced, so the agent must be out of it
		return slices.Concat(stop, arrive, m.exitRows(), enter)
	}
	return slices.Concat(arrive, m.exitRows(), stop, enter)
}

// interruptsTurn reports whether the launch restarts a conversation in the middle of a turn.
func (m Move) interruptsTurn(launch Launch) bool {
	if !m.live() || m.To.Runs() {
		return false
	}
	live := m.latest()
	inTurn := live.State == schema.SessionRunning || live.State == schema.SessionWaiting
	return inTurn && launch.Resume == live.ID
}

func (m Move) record() Step {
	return Step{Action: Record, Description: "record the card in " + m.To.Name}
}

func prepareWorktree() Step {
	return Step{Action: PrepareWorktree, Description: "prepare the task's worktree"}
}

// whyRestart says why the live session cannot go on as it is, or is empty.
func (m Move) whyRestart(launch Launch) string {
	live := m.latest()
	model, effort := m.asked()
	switch {
	case m.To.Runs():
		return "a run starts"
	case live.InRun:
		return "its run is over"
	case live.Agent != launch.Agent:
		return string(launch.Agent) + " takes over"
	case live.Track != launch.Track:
		return "the column uses another conversation"
	case live.ID != launch.Resume:
		return "a new conversation starts"
	case model != "" && model != live.Model, effort != "" && effort != live.Effort:
		return "the model or effort changes"
	case Narrower(launch.Permission, live.Permission):
		return "the permission mode narrows"
	case ReadOnly(live.Permission) && launch.Permission != live.Permission && takesMode(live.Agent):
		return "it leaves " + string(live.Permission) + " mode"
	case launch.Permission != live.Permission && (live.ApprovesPlans || live.State == schema.SessionQueued):
		// No person chose the mode that an automatic approval leaves it in, and a queued agent has nothing to lose.
		return "the permission mode changes"
	case launch.Permission == schema.PermissionPlan && launch.ApprovePlans != live.ApprovesPlans:
		return "plans are approved differently"
	}
	return ""
}

func (m Move) describeKeeping(launch Launch) string {
	live := m.latest()
	if live.State == schema.SessionQueued {
		return fmt.Sprintf("leave %s in the queue", live.Agent)
	}
	if launch.Withheld != "" {
		return fmt.Sprintf("leave %s running in %s mode, since its own move does not widen that",
			live.Agent, live.Permission)
	}
	if live.Permission != launch.Permission && !ReadOnly(live.Permission) {
		return fmt.Sprintf("leave %s running in %s mode, since it can already edit files", live.Agent, live.Permission)
	}
	return fmt.Sprintf("leave %s running", launch.Agent)
}

func (m Move) stop() []Step {
	if !m.live() {
		return nil
	}
	return []Step{{Action: StopSession, Description: fmt.Sprintf("suspend the %s session", m.latest().Agent)}}
}

func (m Move) release() []Step {
	if !m.HadWorktree {
		return nil
	}
	release := Step{Action: ReleaseWorktree, Description: "save uncommitted files and remove the worktree"}
	release.DeleteBranch = m.To.Unstarted() && m.Config.Git.AutoCleanup
	if release.DeleteBranch {
		release.Description += ", and the branch if nothing would be lost"
	}
	return []Step{release}
}

// withStart starts the agent at the first message, so that a script above it runs before the agent exists.
func withStart(rows []Step, launch Launch) []Step {
	start := Step{Action: StartSession, Launch: &launch, Description: describeStart(launch)}
	for i, step := range rows {
		if step.Row.sendsMessage() {
			start.Row = step.Row
			rows[i] = start
			return rows
		}
	}
	return append(rows, start)
}

func describeStart(launch Launch) string {
	if launch.Agent == ScriptAgent {
		return "run the column's script" + describeModel(launch)
	}
	verb := "start"
	if launch.Resume != "" {
		verb = "resume"
	}
	return fmt.Sprintf("%s %s in %s mode%s", verb, launch.Agent, launch.Permission, describeModel(launch))
}

func describeModel(launch Launch) string {
	text := ""
	if launch.Model != "" {
		text += ", model " + launch.Model
	}
	if launch.Effort != "" {
		text += ", effort " + launch.Effort
	}
	return text
}
