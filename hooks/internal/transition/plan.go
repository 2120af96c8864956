// Package transition decides what happens when a card changes column. It is
// pure: it returns steps, which the caller carries out or prints.
package transition

import (
	"fmt"
	"slices"

	"kangentic/schema"
)

// Action is one kind of step.
type Action string

// The actions. A plan prepares the worktree before it records the move, so
// that a failed start leaves the card where it was.
const (
	PrepareWorktree Action = "prepareWorktree"
	Record          Action = "record"
	RunRow          Action = "runAutomation"
	StopSession     Action = "stopSession"
	ReleaseWorktree Action = "releaseWorktree"
	StartSession    Action = "startSession"
	// KeepSession leaves the agent running. Its Launch is for when the column turns out to be full.
	KeepSession Action = "keepSession"
)

// Step is one thing that a move does.
type Step struct {
	Action Action `json:"action"`
	// Description says it in words.
	Description string  `json:"description"`
	Launch      *Launch `json:"launch,omitempty"`
	// Row is set for RunRow, and for a StartSession that opens with that row's message.
	Row *Row `json:"automation,omitempty"`
	// DeleteBranch is for ReleaseWorktree: delete the branch too, if nothing would be lost.
	DeleteBranch bool `json:"deleteBranch,omitempty"`
	// Unpin is for Record: the pins that the move clears.
	Unpin []schema.Pin `json:"unpin,omitempty"`
	// Prompt and Messages are exactly what the agent is told. Plan leaves them to a dry run to fill in.
	Prompt   string   `json:"prompt,omitempty"`
	Messages []string `json:"messages,omitempty"`
}

// Row is an automation at its place in a move.
type Row struct {
	Automation schema.Automation      `json:"row"`
	Column     schema.Column          `json:"-"`
	Group      schema.AutomationGroup `json:"group"`
	// Skip says why the move itself keeps it from running, whatever its guards say.
	Skip string `json:"skip,omitempty"`
	// Hold keeps its message until the person resumes the session.
	Hold bool `json:"hold,omitempty"`
}

func (r *Row) sendsMessage() bool {
	return r.Automation.Type == schema.AutomationSendMessage && r.Automation.Enabled && r.Skip == ""
}

// Launch says which agent to start, and how.
type Launch struct {
	Agent        schema.AgentName      `json:"agent"`
	Permission   schema.PermissionMode `json:"permissionMode"`
	Model        string                `json:"model,omitempty"`
	Effort       string                `json:"effort,omitempty"`
	Track        schema.Track          `json:"track"`
	ApprovePlans bool                  `json:"approvePlans,omitempty"`
	// Resume is the session to continue; empty for a new one.
	Resume  schema.SessionID `json:"resume,omitempty"`
	Handoff *Handoff         `json:"handoff,omitempty"`

	PromptTemplate string `json:"-"`
	// JoinsMessage makes the column's first message a part of the prompt, not a second input.
	JoinsMessage bool `json:"-"`
	// Continue is true if the restart cuts a turn short, so that the agent must be told to go on.
	Continue bool `json:"-"`
	// Brief is what a run's agent is told besides the task.
	Brief string `json:"-"`
}

// Session is what a plan needs to know of a session.
type Session struct {
	ID            schema.SessionID
	Agent         schema.AgentName
	Track         schema.Track
	State         schema.SessionState
	Paused        bool // by a person
	Permission    schema.PermissionMode
	Model, Effort string
	ApprovesPlans bool
	HistoryFile   string
	// InRun is true if it was started for a run, and so has that run's limits.
	InRun bool
}

// ScriptAgent is the agent of a script column's sessions.
const ScriptAgent schema.AgentName = "script"

// Intent is what the person asked for, besides the column.
type Intent int

// The intents.
const (
	// FollowColumn lets the column decide whether an agent runs.
	FollowColumn Intent = iota
	// Spawn asks for an agent, even after a pause or in a column that starts none.
	Spawn
	// NoSpawn starts no agent.
	NoSpawn
	// Reorder only changes the card's place in its column.
	Reorder
)

// Move is everything that bears on a card's change of column.
type Move struct {
	// From has no ID for a new card, and is To for a card that stays. To is as the task's profile has it.
	From, To schema.Column
	Intent   Intent
	// Quiet runs no automations.
	Quiet bool
	// Agent is the one that the person names now, and Chosen the one that they named at an earlier spawn.
	Agent, Chosen schema.AgentName
	Pins          schema.Pins
	// Fresh starts over, with a new branch and a new conversation.
	Fresh bool
	// Sessions are those that the task can continue, the latest last.
	Sessions []Session
	// HadWorktree is true if this clone has ever made a checkout for the task.
	HadWorktree bool
	Config      schema.Config
	// Brief is for a run, if the move starts one.
	Brief string
}

func (m Move) stays() bool { return m.From.ID == m.To.ID }

func (m Move) latest() *Session {
	if len(m.Sessions) == 0 {
		return nil
	}
	return &m.Sessions[len(m.Sessions)-1]
}

func (m Move) live() bool   { return m.latest() != nil && m.latest().State.Live() }
func (m Move) paused() bool { return m.latest() != nil && m.latest().Paused && !m.To.Runs() }

// lastAgent is the latest session that was not a script's.
func (m Move) lastAgent() *Session {
	for i, session := range slices.Backward(m.Sessions) {
		if session.Agent != ScriptAgent {
			return &m.Sessions[i]
		}
	}
	return nil
}

// Plan returns the steps of a move.
func Plan(m Move) []Step {
	record := []Step{{Action: Record, Description: "record the card in " + m.To.Name}}
	worktree := []Step{{Action: PrepareWorktree, Description: "prepare the task's worktree"}}
	switch {
	case m.Intent == Reorder, m.stays() && m.Intent != Spawn && m.To.Role == "":
		return record
	case m.To.Role != "":
		// Also when the card stays: that finishes a move which a teammate made, or a crash cut short.
		return slices.Concat(record, m.exitRows(), m.stop(), m.release(), m.enterRows(false))
	case m.Intent == Spawn, m.Intent == FollowColumn && m.To.AutoSpawn && !m.paused():
	case m.live() && m.To.AutoSpawn && m.whyRestart(m.launch()) == "":
	case m.From.Role == schema.RoleDone && m.HadWorktree:
		return slices.Concat(worktree, record, m.exitRows(), m.stop(), m.enterRows(false))
	default:
		return slices.Concat(record, m.exitRows(), m.stop(), m.enterRows(false))
	}

	launch := m.launch()
	if m.live() && m.whyRestart(launch) == "" {
		keep := Step{Action: KeepSession, Launch: &launch, Description: m.describeKeeping(launch)}
		return slices.Concat(record, m.exitRows(), []Step{keep}, m.enterRows(true))
	}
	if m.changesAgent() && m.Pins[schema.PinModel]+m.Pins[schema.PinEffort] != "" {
		record[0].Unpin = []schema.Pin{schema.PinModel, schema.PinEffort}
	}
	if latest := m.latest(); m.live() && launch.Resume == latest.ID && !m.To.Runs() {
		launch.Continue = latest.State == schema.SessionRunning || latest.State == schema.SessionWaiting
	}
	stop := m.stop()
	if len(stop) > 0 {
		stop[0].Description += ": " + m.whyRestart(launch)
	}
	if m.Fresh { // the worktree is replaced, so the agent must be out of it
		return slices.Concat(stop, worktree, record, m.exitRows(), withStart(m.enterRows(launch.Agent != ScriptAgent), launch))
	}
	return slices.Concat(worktree, record, m.exitRows(), stop, withStart(m.enterRows(launch.Agent != ScriptAgent), launch))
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
	case launch.Permission != live.Permission && (live.ApprovesPlans || live.State == schema.SessionQueued):
		// No person chose the mode that an automatic approval leaves it in, and a queued agent has nothing to lose.
		return "the permission mode changes"
	case launch.Permission == schema.PermissionPlan && launch.ApprovePlans != live.ApprovesPlans:
		return "plans are approved differently"
	}
	return ""
}

func (m Move) describeKeeping(launch Launch) string {
	if live := m.latest(); live.Permission != launch.Permission {
		return fmt.Sprintf("leave %s running in %s mode, since only a narrower mode restarts it", live.Agent, live.Permission)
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
	start := Step{Action: StartSession, Launch: &launch, Description: "start"}
	if launch.Resume != "" {
		start.Description = "resume"
	}
	start.Description += fmt.Sprintf(" %s in %s mode", launch.Agent, launch.Permission)
	if launch.Agent == ScriptAgent {
		start.Description = "run the column's script"
	}
	for _, detail := range [][2]string{{"model", launch.Model}, {"effort", launch.Effort}} {
		if detail[1] != "" {
			start.Description += fmt.Sprintf(", %s %s", detail[0], detail[1])
		}
	}
	for i, step := range rows {
		if row := step.Row; row.sendsMessage() {
			rows[i] = start
			rows[i].Row = row
			return rows
		}
	}
	return append(rows, start)
}
