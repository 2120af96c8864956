package history

import (
	"cmp"
	"encoding/json"

	"kangentic/schema"
)

// codex reads a Codex rollout.
// The user's words come from its events, since the items sent to the model mix them with injected text.
type codex struct{ total codexTokens }

type codexTokens struct {
	Input  int64 `json:"input_tokens"` // the cached ones included
	Cached int64 `json:"cached_input_tokens"`
	Output int64 `json:"output_tokens"`
	Total  int64 `json:"total_tokens"`
}

type codexPayload struct {
	Type, Role, Model, Name, Message string
	TurnID                           string `json:"turn_id"`
	CallID                           string `json:"call_id"`
	Arguments, Input, Action         json.RawMessage
	Content, Output                  content
	Item                             struct {
		Type    string
		Content content
	}
	Window int64 `json:"model_context_window"`
	Info   *struct {
		Total  codexTokens `json:"total_token_usage"`
		Last   codexTokens `json:"last_token_usage"`
		Window int64       `json:"model_context_window"`
	}
	Error *struct {
		Message string
		Info    string `json:"codex_error_info"` // an object for the errors that carry fields
	}
}

func (c *codex) decode(data []byte, r *recorder) {
	var line struct {
		Timestamp, Type string
		Payload         codexPayload
	}
	if !parse(data, &line) {
		return
	}
	r.at(line.Timestamp)
	switch line.Type {
	case "turn_context":
		r.model(line.Payload.Model)
	case "event_msg":
		c.event(line.Payload, r)
	case "response_item":
		c.item(line.Payload, r)
	}
}

func (c *codex) event(p codexPayload, r *recorder) {
	switch p.Type {
	case "task_started", "turn_started":
		r.beginTurn()
		r.context(0, p.Window)
	case "user_message":
		r.user(p.Message)
	case "item_completed":
		if p.Item.Type == "UserMessage" {
			r.user(p.Item.Content.text())
		}
	case "token_count":
		if p.Info == nil {
			return
		}
		last := p.Info.Last
		r.context(last.Total, p.Info.Window)
		if p.Info.Total != c.total { // the count is repeated when only the rate limits change
			c.total = p.Info.Total
			r.spend(schema.Usage{
				InputTokens:  last.Input - last.Cached,
				CachedTokens: last.Cached,
				OutputTokens: last.Output,
			})
		}
	case "task_complete", "turn_complete", "turn_aborted":
		r.Failure = nil
		if p.Error != nil {
			kinds := map[string]FailureKind{"server_overloaded": Overloaded, "usage_limit_exceeded": UsageLimit}
			r.fail(cmp.Or(kinds[p.Error.Info], Other), p.TurnID, p.Error.Message)
		}
	}
}

func (*codex) item(p codexPayload, r *recorder) {
	switch p.Type {
	case "message":
		if p.Role == "assistant" {
			r.assistant(p.Content.text())
		}
	case "function_call":
		r.call(p.CallID, p.Name, p.Arguments)
	case "custom_tool_call":
		r.call(p.CallID, p.Name, p.Input)
	case "local_shell_call", "web_search_call":
		r.call(p.CallID, p.Type, p.Action)
	case "function_call_output", "custom_tool_call_output":
		r.result(p.CallID, p.Output)
	}
}
