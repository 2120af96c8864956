package transition

import "kangentic/schema"

// Action is one kind of step.
type Action string

// A plan prepares the worktree before it records the move, so that a failed start leaves the card where it was.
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
	// Withheld is the column's mode, if that is wider than Permission and the agent moved the card itself.
	Withheld schema.PermissionMode `json:"-"`
	// Brief is what a run's agent is told besides the task.
	Brief string `json:"-"`
}
