package history

import (
	"encoding/json"
	"time"

	"kangentic/schema"
)

// kimi reads Kimi CLI's wire.jsonl, a log of the events of its Wire protocol.
type kimi struct{}

func (kimi) decode(data []byte, r *recorder) {
	var line struct {
		Timestamp float64
		Message   struct {
			Type    string
			Payload struct {
				Text, ID  string
				UserInput content `json:"user_input"`
				Function  struct {
					Name      string
					Arguments json.RawMessage
				}
				CallID    string                            `json:"tool_call_id"`
				Returned  struct{ Output, Message content } `json:"return_value"`
				MessageID string                            `json:"message_id"`
				Context   int64                             `json:"context_tokens"`
				Window    int64                             `json:"max_context_tokens"`
				Usage     struct {
					Input      int64 `json:"input_other"`
					CacheWrite int64 `json:"input_cache_creation"`
					CacheRead  int64 `json:"input_cache_read"`
					Output     int64
				} `json:"token_usage"`
			}
		}
	}
	if !parse(data, &line) {
		return
	}
	if line.Timestamp > 0 {
		r.at(time.UnixMilli(int64(line.Timestamp * 1000)).UTC().Format(time.RFC3339Nano))
	}
	p := line.Message.Payload
	switch line.Message.Type {
	case "TurnBegin":
		r.prompt(p.UserInput.text())
	case "SteerInput":
		r.user(p.UserInput.text())
	case "ContentPart":
		r.assistant(p.Text)
	case "ToolCall":
		r.call(p.ID, p.Function.Name, p.Function.Arguments)
	case "ToolResult":
		r.result(p.CallID, p.Returned.Output.or(p.Returned.Message))
	case "StatusUpdate":
		u := p.Usage
		r.reply(p.MessageID, schema.Usage{
			InputTokens:  u.Input + u.CacheWrite,
			CachedTokens: u.CacheRead,
			OutputTokens: u.Output,
		})
		r.context(p.Context, p.Window)
	}
}
