package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"time"
)

// OpenAI Chat Completions: POST /v1/chat/completions.

func parseChat(_ string, body []byte) (request, error) {
	var in struct {
		Model    string
		Stream   bool
		Messages []struct {
			Role    string
			Content json.RawMessage
		}
		Tools []struct {
			Function struct {
				Name       string
				Parameters schema
			}
		}
	}
	if err := json.Unmarshal(body, &in); err != nil {
		return request{}, err
	}
	req := request{model: in.Model, stream: in.Stream}
	for _, t := range in.Tools {
		req.tools = append(req.tools, tool{name: t.Function.Name, schema: t.Function.Parameters})
	}
	for _, m := range in.Messages {
		req.addChatMessage(m.Role, m.Content)
	}
	return req, nil
}

func (r *request) addChatMessage(role string, content json.RawMessage) {
	if role == "tool" {
		r.addResult(textOf(content))
		return
	}
	var parts []struct{ Text string }
	if err := json.Unmarshal(content, &parts); err != nil || role != "user" {
		r.addText(role, textOf(content))
		return
	}
	// Each part counts as a message: Qwen Code sends a prompt that got no answer again, as a part of the next.
	for _, part := range parts {
		r.addText(role, part.Text)
	}
}

func writeChat(w http.ResponseWriter, req request, rep reply) {
	msg := obj{"role": "assistant", "content": rep.Text}
	finish := "stop"
	if c := rep.Call; c != nil {
		finish = "tool_calls"
		msg["tool_calls"] = []obj{{
			"index": 0, "id": "call_" + rep.id, "type": "function",
			"function": obj{"name": c.Name, "arguments": marshal(c.Args)},
		}}
	}
	usage := obj{"prompt_tokens": inputTokens, "completion_tokens": outputTokens, "total_tokens": totalTokens}
	out := obj{"id": "chatcmpl-" + rep.id, "created": time.Now().Unix(), "model": req.model}
	if !req.stream {
		out["object"] = "chat.completion"
		out["usage"] = usage
		out["choices"] = []obj{{"index": 0, "message": msg, "finish_reason": finish}}
		writeJSON(w, out)
		return
	}
	out["object"] = "chat.completion.chunk"
	out["choices"] = []obj{{"index": 0, "delta": msg, "finish_reason": nil}}
	writeEvent(w, out)
	out["choices"] = []obj{{"index": 0, "delta": obj{}, "finish_reason": finish}}
	out["usage"] = usage
	writeEvent(w, out)
	fmt.Fprint(w, "data: [DONE]\n\n")
}
