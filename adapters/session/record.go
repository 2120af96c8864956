// Package session runs agents. There is no daemon: each running agent has one
// small detached supervisor that owns its terminal and answers on a socket, and
// a Store is how every other process reaches them.
package session

import (
	"errors"
	"fmt"
	"runtime"
	"time"

	"kangentic/adapters"
	"kangentic/adapters/session/internal/proc"
	"kangentic/schema"
)

var (
	// ErrNotLive says that a task has no running session.
	ErrNotLive = errors.New("no session is running")
	// ErrLive says that a task already has a running session.
	ErrLive = errors.New("a session is already running")
)

func notLive(task schema.TaskID) error { return fmt.Errorf("task %s: %w", task, ErrNotLive) }

// Supported says why sessions cannot run on this operating system, if they cannot.
func Supported() error {
	if proc.Supported {
		return nil
	}
	return fmt.Errorf("agent sessions need a Unix pseudo-terminal and do not run on native %s; use WSL, Linux or macOS",
		runtime.GOOS)
}

// Conversation is an agent's own id for a session.
type Conversation = adapters.Conversation

// Record is what is known about one session.
type Record struct {
	ID     schema.SessionID `json:"id"`
	Task   schema.TaskID    `json:"task"`
	Track  schema.Track     `json:"track"`
	Branch schema.Branch    `json:"branch,omitempty"`
	Agent  schema.AgentName `json:"agent"`
	Dir    string           `json:"dir"`
	// Run is the run of a pipeline that the session was last started for, if any.
	Run schema.EventID `json:"pipelineRun,omitempty"`

	// Conversation is empty until the agent has accepted a prompt, unless its adapter chose it.
	Conversation Conversation `json:"conversation,omitempty"`
	// HistoryFile is where the agent keeps Conversation.
	HistoryFile   string                 `json:"historyFile,omitempty"`
	HistoryFormat adapters.HistoryFormat `json:"historyFormat,omitempty"`
	// StartedOverFrom is the session that holds the conversation which a resume of this one last failed to find.
	StartedOverFrom schema.SessionID `json:"startedOverFrom,omitempty"`

	State schema.SessionState `json:"state"`
	// Reason says why it is queued, waiting, suspended or failed, or idle without having answered.
	// For a Process that ended by itself, it says how, ready to be shown: "it exited with code 0".
	// It is for people. Code decides by State, Cause, Paused and ExitCode.
	Reason string `json:"reason,omitempty"`
	Cause  Cause  `json:"cause,omitempty"`
	// Since is when it came to stand as it does. A new state, cause or answer sets it; a new reason does not.
	Since time.Time `json:"since,omitzero"`
	// Prompt is what a waiting agent asks, if it has said.
	Prompt *schema.Prompt `json:"prompt,omitempty"`
	// RetryAt is when a session that waits for an overloaded model tries again.
	RetryAt time.Time `json:"retryAt,omitzero"`
	// Paused says that a person suspended it.
	Paused      bool   `json:"paused,omitempty"`
	LastMessage string `json:"lastMessage,omitempty"`
	// SaidEarlier is true while LastMessage dates from before the latest turn.
	SaidEarlier bool `json:"saidEarlier,omitempty"`
	LastTurn    Turn `json:"lastTurn,omitempty"`
	// RepliedAt is when a turn last came to be TurnOver.
	RepliedAt time.Time `json:"repliedAt,omitzero"`
	// Untaken lists the enqueued messages that the agent has not taken. Those that a session ends with never reached it.
	Untaken []MessageID `json:"untaken,omitempty"`
	// Turns counts the turns that ended with an answer.
	Turns int `json:"turns"`
	// Recent holds the start of each of the agent's last few messages, on one line, oldest first.
	Recent []string `json:"recent,omitempty"`
	// UserMessages are what a person typed or sent in the latest turn.
	UserMessages []string `json:"userMessages,omitempty"`
	// ActiveModel is the model that last answered, where Model is the one that was asked for.
	ActiveModel    string       `json:"activeModel,omitempty"`
	Usage          schema.Usage `json:"usage"`
	ContextPercent *int         `json:"contextPercent,omitempty"`

	// Permission is the mode that the agent started in, or that an approved plan left it in.
	Permission   schema.PermissionMode `json:"permission,omitempty"`
	Model        string                `json:"model,omitempty"`
	Effort       string                `json:"effort,omitempty"`
	ApprovePlans bool                  `json:"approvePlans,omitempty"`
	// Command is for display: it leaves out the prompt and the wiring.
	Command []string `json:"command"`
	// ExitCode is set when the agent ended by itself; 128 plus the number, for a signal.
	ExitCode   *int   `json:"exitCode,omitempty"`
	LastOutput string `json:"lastOutput,omitempty"`
	// Process is set where a plain command runs in place of an agent.
	Process *ProcessRun `json:"process,omitempty"`

	StartedAt time.Time `json:"startedAt"` // of the first run; a resume keeps it
	UpdatedAt time.Time `json:"updatedAt"`
}

// Spec says what session to start.
type Spec struct {
	Task   schema.TaskID
	Track  schema.Track
	Branch schema.Branch
	Agent  adapters.Installation
	Dir    string
	// GitDirs are the folders that a sandboxed agent must be able to write in order to commit.
	GitDirs []string
	// Prompt is used only when a fresh conversation starts, which a resume can also come to.
	Prompt string
	// InPrompt names a message that is a part of Prompt. It is among Record.Untaken until the first turn begins.
	InPrompt MessageID
	// Resume is the session to continue, or empty for a new one.
	Resume schema.SessionID
	// Process runs in place of the agent: see StartProcess.
	Process *Process

	Permission    schema.PermissionMode
	Model, Effort string
	// ApprovePlans lets a plan through with no person, where the agent has PlanApproval.
	ApprovePlans bool

	// Messages are enqueued before the first turn can end.
	Messages []Message
	Limits   Limits
	// Run makes the session announce every end, and Timeout counts from when the agent starts.
	Run     schema.EventID
	Timeout time.Duration
	Access  schema.Access
	// Tools gives the agent the board's MCP server, if it can take one.
	Tools bool
	// StaleAfter is how long the agent is idle before Stale is announced; zero for never.
	StaleAfter time.Duration
	// RetryWaits are the waits before each retry of an overloaded model. Nil means 15 seconds, doubling four times.
	RetryWaits []time.Duration
}
