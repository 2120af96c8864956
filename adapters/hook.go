package adapters

import (
	"cmp"
	"encoding/json"
	"io"
	"slices"

	"kangentic/schema"
)

const planExitTool = "ExitPlanMode"

// hookPayload is the shape that Claude Code gave its hooks and other CLIs copied.
type hookPayload struct {
	Event        string                `json:"hook_event_name"`
	Conversation Conversation          `json:"session_id"`
	HistoryFile  string                `json:"transcript_path"`
	Dir          string                `json:"cwd"`
	Subagent     string                `json:"agent_id"`
	Tool         string                `json:"tool_name"`
	Input        json.RawMessage       `json:"tool_input"`
	Reply        string                `json:"last_assistant_message"`
	Notification string                `json:"notification_type"`
	Permission   schema.PermissionMode `json:"permission_mode"`
	// Error names the kind of a StopFailure. Other events use the key for other things.
	Error any `json:"error"`

	// These come to a status line, which has no event.
	Cost struct {
		USD float64 `json:"total_cost_usd"`
	} `json:"cost"`
	Context struct {
		Window int `json:"context_window_size"`
	} `json:"context_window"`
}

func readClaudeStyleHook(payload io.Reader) (Event, error) {
	hook, err := decodeHook[hookPayload](payload)
	if err != nil {
		return Event{}, err
	}
	if hook.Subagent != "" && hook.Event != "PermissionRequest" {
		return Event{}, nil // a subagent's turns are not the session's
	}
	switch hook.Event {
	case "", "Status":
		if meter := (Meter{CostUSD: hook.Cost.USD, ContextWindow: hook.Context.Window}); meter != (Meter{}) {
			return Event{Kind: EventMetered, Meter: meter}, nil
		}
	case "SessionStart":
		return Event{Kind: EventStarted}, nil
	case "UserPromptSubmit":
		return hook.inConversation(Event{Kind: EventSubmitted}), nil
	case "PostToolUse":
		if hook.Tool == planExitTool {
			return hook.planApproved(), nil
		}
		return Event{Kind: EventWorking, Call: callOf(hook.prompt())}, nil
	case "PermissionRequest":
		return hook.permissionRequest(), nil
	case "Notification":
		if hook.Notification == "elicitation_dialog" {
			return Event{Kind: EventAsking, Text: "a tool asks for input"}, nil
		}
	case "Stop":
		return hook.inConversation(Event{Kind: EventAnswered, Text: hook.Reply}), nil
	case "StopFailure":
		return hook.stopFailure(), nil
	case "Interrupt":
		return Event{Kind: EventAborted, Text: "the turn was interrupted"}, nil
	}
	return Event{}, nil
}

func (hook hookPayload) permissionRequest() Event {
	prompt := hook.prompt()
	return Event{
		Kind:    EventAsking,
		Text:    permissionReason(hook.Tool),
		Command: hook.commandOf("Bash", "bash"),
		Prompt:  prompt,
		Call:    callOf(prompt),
	}
}

func (hook hookPayload) stopFailure() Event {
	event := failedTurn(hook.Reply)
	event.Limited = hook.Error == "rate_limit" || hook.Error == "billing_error"
	return event
}

func (hook hookPayload) inConversation(event Event) Event {
	if plainWord(string(hook.Conversation)) { // it goes back on a command line
		event.Conversation = hook.Conversation
		event.HistoryFile = hook.HistoryFile
	}
	return event
}

// commandOf returns the command of a call to the shell. Other tools have an argument of that name too.
func (hook hookPayload) commandOf(shells ...string) string {
	if !slices.Contains(shells, hook.Tool) {
		return ""
	}
	// A struct would also take "Command", which is not what the CLI runs.
	var input map[string]json.RawMessage
	if json.Unmarshal(hook.Input, &input) != nil {
		return ""
	}
	var command string
	if json.Unmarshal(input["command"], &command) != nil {
		return ""
	}
	return command
}

func (hook hookPayload) planApproved() Event {
	event := Event{Kind: EventPlanApproved}
	if slices.Contains(schema.PermissionModes(), hook.Permission) {
		event.Permission = hook.Permission
	}
	return event
}

func permissionReason(tool string) string {
	switch tool {
	case planExitTool:
		return "asks for approval of its plan"
	case "AskUserQuestion":
		return "asks a question"
	}
	return "asks for permission to use " + cmp.Or(tool, "a tool")
}
