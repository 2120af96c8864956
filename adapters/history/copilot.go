package history

import (
	"encoding/json"

	"kangentic/schema"
)

// copilot reads Copilot CLI's event log. The costs in it are in premium requests, not in dollars.
type copilot struct{}

func (copilot) decode(data []byte, r *recorder) {
	var line struct {
		ID, Timestamp, Type string
		Data                struct {
			Content, Model, SelectedModel, Message, ToolCallID string
			ToolRequests                                       []struct {
				ToolCallID, Name string
				Arguments        json.RawMessage
			}
			Result struct{ Content content }
			Error  struct{ Message content }
			Usage  struct {
				APICallID                                                   string
				InputTokens, OutputTokens, CacheReadTokens, MaxPromptTokens int64
			}
		}
	}
	if !parse(data, &line) {
		return
	}
	r.at(line.Timestamp)
	d := line.Data
	switch line.Type {
	case "session.start", "session.resume":
		r.model(d.SelectedModel)
	case "user.message":
		r.prompt(typed(d.Content))
	case "assistant.message":
		r.model(d.Model)
		r.assistant(d.Content)
		for _, call := range d.ToolRequests {
			r.call(call.ToolCallID, call.Name, call.Arguments)
		}
	case "tool.execution_complete":
		r.result(d.ToolCallID, d.Result.Content.or(d.Error.Message))
	case "session.usage_record":
		u := d.Usage
		r.context(0, u.MaxPromptTokens)
		r.reply(u.APICallID, schema.Usage{
			InputTokens:  u.InputTokens - u.CacheReadTokens,
			CachedTokens: u.CacheReadTokens,
			OutputTokens: u.OutputTokens,
		})
	case "session.error":
		r.fail(Other, line.ID, d.Message)
	}
}
