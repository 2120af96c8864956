// Package adapters knows the agent CLIs: how to find one, how to launch it,
// and how to read what it says about itself. It runs none of them; package
// session does.
package adapters

import (
	"io"
	"slices"
	"time"

	"kangentic/schema"
)

// An Adapter is everything that is particular to one agent CLI.
type Adapter interface {
	// Capabilities describes the CLI.
	Capabilities() Capabilities
	// Prepare writes the wiring that a launch needs and returns its command line.
	Prepare(Launch) (Command, error)
	// ReadHook decodes what the CLI passed to a hook command.
	ReadHook(payload io.Reader) (Event, error)
	// ReadScreen judges the terminal's title and text. Hooks miss some ends of
	// a turn, and no hook fires at a dialog during start-up.
	ReadScreen(title string, lines []string) Look
}

// Capabilities is the part of an adapter that is data.
type Capabilities struct {
	Name        schema.AgentName
	DisplayName string

	binary      string   // the name looked up on PATH
	homeDirs    []string // its installer's folders under HOME, beyond the usual ones
	versionArgs []string
	install     string // the command that installs it

	// aliases are further names to look up, after binary.
	aliases []string
	// versionPattern tells the CLI from another program of its name. Its group is the version.
	versionPattern string

	// permissionEnv names the variable that takes a mode's one value, for a CLI that has no option for it.
	permissionEnv string
	// permissions holds the arguments for each mode that the CLI offers.
	permissions map[schema.PermissionMode][]string
	// accesses lists the limited permission profiles that the CLI can be held to.
	accesses []schema.Access
	// Release is what its permission hook prints to let a command run, if that hook can answer.
	Release string

	// Hooks says that the CLI announces each prompt it accepts and each turn it ends.
	Hooks bool
	// OneTurn says that the CLI exits when it has answered its prompt.
	OneTurn bool
	// Resume says that the CLI can continue a conversation.
	Resume bool
	// model and effort say that the CLI takes those settings.
	model, effort bool
	// MidTurn says that a message typed during a turn is queued by the CLI, and can never answer a dialog.
	MidTurn bool
	// planExit says that the CLI announces an approved plan, and planApproval that a hook can approve one.
	planExit, planApproval bool
	// CapacityRetry says that the CLI gives up on a turn when its model is overloaded,
	// so the supervisor tries again.
	CapacityRetry bool
	// Tools says whether a session takes the board's MCP server, and ToolsSetup how the user's own sessions get it.
	Tools      ToolAccess
	ToolsSetup ToolsSetup
	// History names the format of the conversations that the CLI keeps,
	// if it keeps any that can be read.
	History HistoryFormat
	// oneShot holds the arguments that make the CLI answer one prompt on standard output and change nothing.
	// The prompt goes to standard input, unless one of them holds {{prompt}}.
	oneShot []string
	// oneShotEnv holds NAME=value pairs that such a call needs as well.
	oneShotEnv []string
	// oneShotFiles holds the text of files that it needs, by name. In oneShot, {{NAME}} is a file's path.
	oneShotFiles map[string]string
	// calls holds what takes the place of oneShot under the profiles that allow more than reading.
	calls map[schema.Access]oneShotCall
	// modelArgs and effortArgs pass those settings to a oneShot call, with {{model}} and {{effort}} for
	// the values. modelArgs defaults to --model; with no effortArgs, no effort is passed.
	modelArgs, effortArgs []string
	// defaultModel is for a CLI that must always be given a model.
	defaultModel string
	// tested says that the test suite runs the real CLI, and not only a stand-in.
	tested bool
	// LostConversation is what the CLI prints when it cannot find the one to resume.
	LostConversation string

	// EnterDelay is how long after a paste the CLI takes Enter as a key of its own.
	EnterDelay time.Duration
	// ClearInput empties the input box, where an interrupted prompt or a refused
	// command can remain. It must be harmless in an empty one.
	ClearInput string
	// Shortcuts says that the input box treats some text specially: "/name" is
	// a command, a leading "!" runs a shell, and Enter completes a last word such as "@file".
	Shortcuts bool
	// CommandMenu says that a menu opens over a lone "/name" and takes Enter, unless a space follows.
	CommandMenu bool
	// TextMark, put before a message, keeps it from being such a shortcut. It defaults to a space.
	TextMark string
	// account says where the CLI keeps its sign-in and its conversations.
	account accountFolder
	// sessionEnv names the variables by which the CLI marks its own children.
	sessionEnv []string
}

// HistoryFormat is the way in which a CLI stores its conversations. It is named after that CLI.
type HistoryFormat string

// Conversation is an agent's own id for a session.
type Conversation string

// Launch is what one run of an agent should do.
type Launch struct {
	Dir      string   // where it works
	GitDirs  []string // what it must be able to write in order to commit
	StateDir string   // a private folder for this session's wiring
	Hook     []string // the command that its hooks run
	Tools    []string // the command of the board's MCP server, on standard input and output; nil for none

	Resume Conversation // empty for a fresh conversation
	Prompt string       // empty when resuming

	Permission    schema.PermissionMode
	Access        schema.Access // only one that the CLI Enforces
	Model, Effort string
	// ApprovePlans lets a plan through with no person.
	ApprovePlans bool
}

// repositoryDir is a folder in the main checkout. What the person has said of that goes for a worktree beside it too.
func (l Launch) repositoryDir() string {
	if len(l.GitDirs) == 0 {
		return realPath(l.Dir)
	}
	return realPath(l.GitDirs[0])
}

// Command is how to start an agent.
type Command struct {
	Args    []string // after the program
	Display []string // Args without the prompt and the wiring
	Env     []string // NAME=value pairs to add
	// Conversation and HistoryFile are set where the adapter knows them before the CLI has said anything.
	Conversation Conversation
	HistoryFile  string
	// TypePrompt says that the prompt is not in Args and must be typed.
	TypePrompt bool
	// Warning is wiring that failed without preventing the launch.
	Warning error
}

// EventKind is what an agent says has happened.
type EventKind string

// An event of no kind is of no interest.
const (
	EventStarted   EventKind = "started"   // the CLI is past its start-up dialogs
	EventSubmitted EventKind = "submitted" // it accepted a prompt
	EventWorking   EventKind = "working"
	EventAsking    EventKind = "asking"   // it needs a person; Text says why
	EventAnswered  EventKind = "answered" // the turn ended; Text is the final reply
	EventAborted   EventKind = "aborted"  // the turn was interrupted; Text says why
	EventFailed    EventKind = "failed"   // the turn ended in an error; Text says which
	EventMetered   EventKind = "metered"  // it gives its Meter, at any time
	// EventPlanApproved says that the agent has left plan mode with an approved plan, and goes on working.
	EventPlanApproved EventKind = "planApproved"
)

// Event is one report from an agent.
type Event struct {
	Kind EventKind `json:"kind"`
	Text string    `json:"text,omitempty"`
	// Conversation is set once there is something in it to resume.
	Conversation Conversation `json:"conversation,omitempty"`
	// HistoryFile is where the CLI keeps Conversation.
	HistoryFile string `json:"historyFile,omitempty"`
	// Permission is the mode that an approved plan leaves the agent in, if the CLI says.
	Permission schema.PermissionMode `json:"permission,omitempty"`
	Meter      Meter                 `json:"meter,omitzero"`
	// Limited says that the cause of EventFailed is a usage or rate limit.
	Limited bool `json:"limited,omitempty"`
	// Command is the shell command that it asks to run, if that is what it asks.
	Command string `json:"-"`
	// Prompt is what EventAsking asks, where the CLI says. The session gives it an id.
	Prompt schema.Prompt `json:"prompt,omitzero"`
	// Call is the one that Prompt is about, or that EventWorking has finished.
	Call ToolCall `json:"call,omitempty"`
}

// ToolCall is the same for two calls of one tool that a prompt would show alike.
type ToolCall string

// Meter holds the figures that a CLI knows and leaves out of its history.
type Meter struct {
	CostUSD       float64 `json:"costUsd,omitempty"`
	ContextWindow int     `json:"contextWindow,omitempty"`
}

// Look is what an agent's terminal suggests that it is doing.
type Look int

// An adapter gives LookUnknown for a screen that it cannot read.
const (
	LookUnknown Look = iota
	LookBusy
	LookAsking  // a dialog is open, and Enter would answer it
	LookResting // the input box is up and no turn is in progress
)

func builtins() []Adapter {
	return slices.Concat([]Adapter{claude{}, codex{}}, hookedAdapters(), plainAdapters())
}

// sessionEnv names the variables that tell an agent CLI it runs inside another's session.
func sessionEnv() []string {
	var names []string
	for _, adapter := range builtins() {
		names = append(names, adapter.Capabilities().sessionEnv...)
	}
	return names
}
