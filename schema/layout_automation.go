package schema

import "iter"

// Automations are a column's rows, each group in the order in which it runs.
type Automations struct {
	OnEnter   []Automation `json:"onEnter,omitempty"`
	OnTurnEnd []Automation `json:"onTurnEnd,omitempty"`
	OnExit    []Automation `json:"onExit,omitempty"`
}

// AutomationGroup says when a row runs. It is a key of a column's automations object.
type AutomationGroup string

// A row runs when a card enters its column, when the agent ends a turn there, or when the card leaves.
const (
	GroupEnter   AutomationGroup = "onEnter"
	GroupTurnEnd AutomationGroup = "onTurnEnd"
	GroupExit    AutomationGroup = "onExit"
)

// AutomationGroups lists the groups in the order in which a card meets them.
func AutomationGroups() []AutomationGroup {
	return []AutomationGroup{GroupEnter, GroupTurnEnd, GroupExit}
}

// All yields every row with its group.
func (a Automations) All() iter.Seq2[AutomationGroup, Automation] {
	return func(yield func(AutomationGroup, Automation) bool) {
		for i, rows := range [][]Automation{a.OnEnter, a.OnTurnEnd, a.OnExit} {
			for _, row := range rows {
				if !yield(AutomationGroups()[i], row) {
					return
				}
			}
		}
	}
}

// Automation is one row. Only the fields of its Type are set.
type Automation struct {
	Name    string // unique in its column, ignoring case
	Type    AutomationType
	Enabled bool

	Filter    TaskFilter
	Condition Condition
	MaxRuns   int // per task; 0 is no limit

	AutomationFields
}

// AutomationFields holds what a row does, as opposed to when.
type AutomationFields struct {
	TargetColumn   string            `json:"targetColumn,omitempty"` // empty is the next column
	Message        string            `json:"message,omitempty"`
	Mode           MessageMode       `json:"mode,omitempty"`
	Script         string            `json:"script,omitempty"`
	TimeoutMinutes int               `json:"timeoutMinutes,omitempty"`
	URL            string            `json:"url,omitempty"`
	Method         string            `json:"method,omitempty"`
	Title          string            `json:"title,omitempty"`
	Body           string            `json:"body,omitempty"`
	Headers        map[string]string `json:"headers,omitempty"`
	Agent          AgentName         `json:"agent,omitempty"`
	PromptTemplate string            `json:"promptTemplate,omitempty"`
	NonInteractive bool              `json:"nonInteractive,omitempty"`
}

// AutomationType says what a row does.
type AutomationType string

// The types of row.
const (
	AutomationSendMessage AutomationType = "send_message"
	AutomationRunScript   AutomationType = "run_script"
	AutomationWebhook     AutomationType = "webhook"
	AutomationNotify      AutomationType = "notify"
	AutomationMove        AutomationType = "move_to_column"
	// AutomationSpawnAgent survives on older boards that had a custom opening prompt.
	AutomationSpawnAgent AutomationType = "spawn_agent"
)

// MessageMode says whether a message waits for the agent's turn to end.
type MessageMode string

// An immediate message is sent at once, and a deferred one when the turn is over.
const (
	MessageImmediate MessageMode = "immediate"
	MessageDeferred  MessageMode = "deferred"
)

// TaskFilter limits a row to tasks that have one of the priorities and one of
// the labels. An empty list admits every task.
type TaskFilter struct {
	Priorities []string `json:"priorities,omitempty"` // names, which a desktop board may have changed
	Labels     []string `json:"labels,omitempty"`
}

// Condition guards a row. Every part that is set must hold.
type Condition struct {
	Patterns []TextPattern // for the last line of the agent's reply
	FromUser bool          // match the person's messages instead
	Agent    string        // plain words for an agent to judge
	Checks   ChecksGuard   // how the task's checks must stand
}

// ChecksGuard is a result of the team's checks that a row depends on.
type ChecksGuard string

// IfUnchecked is code that has neither passed nor failed as it is now.
const (
	IfPassed    ChecksGuard = "passed"
	IfFailed    ChecksGuard = "failed"
	IfUnchecked ChecksGuard = "unchecked"
)

func checksGuards() []ChecksGuard { return []ChecksGuard{IfPassed, IfFailed, IfUnchecked} }

// TextPattern matches a whole line, with * as a wildcard.
type TextPattern struct {
	Text    string
	Exclude bool // a match keeps the row from running
}
