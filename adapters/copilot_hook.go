package adapters

import (
	"encoding/json"
	"io"
	"strings"
	"time"
)

type copilotHook struct {
	SessionID, AgentID Conversation
	ToolName           string
	Timestamp          int64
	ToolResult         struct{ TextResultForLLM json.RawMessage }
	Notification       string `json:"notification_type"`
}

func (copilot) ReadHook(payload io.Reader) (Event, error) {
	wrapped, err := decodeHook[struct {
		Event string
		Data  copilotHook
	}](payload)
	if err != nil {
		return Event{}, err
	}
	event := wrapped.Event
	hook := wrapped.Data
	switch {
	case event == "notification" && hook.Notification == "permission_prompt":
		return askingFor(""), nil
	case event == "notification" && hook.Notification == "elicitation_dialog":
		return askingFor("ask_user"), nil
	case hook.AgentID != "":
		return Event{}, nil // a subagent's turns are not the session's
	case event == "userPromptSubmitted":
		named := hookPayload{Conversation: hook.SessionID, HistoryFile: hook.history()}
		return named.inConversation(Event{Kind: EventSubmitted}), nil
	case event == "preToolUse" && hook.ToolName == planTool: // no notification comes for this dialog
		return askingFor(planTool), nil
	case event == "postToolUse":
		result := hook.ToolResult.TextResultForLLM
		_, mode, _ := strings.Cut(string(result), "You are now in ")
		mode, _, _ = strings.Cut(mode, " ")
		return afterTool(hook.ToolName, result, "Plan approved", modeNamed(mode)), nil
	case event == "agentStop":
		missing := Event{Kind: EventAborted, Text: "the turn ended, but its reply is missing from " + hook.history()}
		return awaitCopilot(hook.answer, missing), nil
	case event == "errorOccurred":
		return awaitCopilot(hook.failure, Event{}), nil
	}
	return Event{}, nil
}

func (hook copilotHook) history() string {
	return copilotPath("session-state", string(hook.SessionID), "events.jsonl")
}

// awaitCopilot waits for the history, which is written a moment late, to tell what happened.
func awaitCopilot(read func() (event Event, known bool), otherwise Event) Event {
	deadline := time.Now().Add(copilotTimeout)
	for time.Now().Before(deadline) {
		if event, known := read(); known {
			return event
		}
		time.Sleep(copilotPoll)
	}
	return otherwise
}

type copilotRecord struct {
	Type, AgentID string
	Data          struct {
		Content, Message, HookType string
		Input                      struct{ Timestamp int64 }
	}
}

// starts reports whether this is the history's own record of the hook.
func (r copilotRecord) starts(hook copilotHook, event string) bool {
	return r.Type == "hook.start" && r.Data.HookType == event && r.Data.Input.Timestamp == hook.Timestamp
}

// answer finds the reply before the hook, whose payload has none.
func (hook copilotHook) answer() (Event, bool) {
	written := false
	for record := range lastRecords[copilotRecord](hook.history()) {
		switch {
		case !written:
			written = record.starts(hook, "agentStop")
		case record.AgentID != "":
			continue // a subagent's
		case record.Type == "assistant.message":
			return Event{Kind: EventAnswered, Text: record.Data.Content}, true
		case record.Type == "user.message":
			return Event{Kind: EventAnswered}, true
		}
	}
	return Event{Kind: EventAnswered}, written
}

// failure finds what followed the hook,
// which fires alike for an error that is retried and for one that ends the turn.
func (hook copilotHook) failure() (Event, bool) {
	var event Event
	wentOn := false
	for record := range lastRecords[copilotRecord](hook.history()) {
		switch {
		case record.starts(hook, "errorOccurred"):
			if wentOn {
				return Event{}, true
			}
			return event, event.Kind != ""
		case record.AgentID != "":
			continue // a subagent's
		case record.Type == "session.error":
			event = failedTurn(record.Data.Message)
		case record.Type == "assistant.message", record.Type == "user.message",
			record.Type == "hook.start" && record.Data.HookType == "errorOccurred":
			wentOn = true
		}
	}
	return Event{}, false
}
