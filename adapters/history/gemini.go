package history

import (
	"encoding/json"
	"strings"

	"kangentic/schema"
)

// gemini reads Gemini CLI's chat file,
// where a message is written again, under the same id, whenever it gains something.
type gemini struct{}

type functionCall struct {
	ID, Name string
	Args     json.RawMessage
}

// part is a part of a message in Google's API.
type part struct {
	Text             string
	Thought          bool
	FunctionCall     *functionCall
	FunctionResponse *struct {
		ID       string
		Response struct{ Output, Error content }
	}
}

// recordParts passes a message's text to say, and then records its calls and results.
func recordParts(c content, from Role, r *recorder, say func(string)) {
	parts := partsOf[part](c)
	var texts []string
	for _, p := range parts {
		if from == RoleUser {
			p.Text = typed(p.Text)
		}
		if p.Text != "" && !p.Thought {
			texts = append(texts, p.Text)
		}
	}
	say(strings.Join(texts, "\n"))
	for _, p := range parts {
		if call := p.FunctionCall; call != nil {
			r.call(call.ID, call.Name, call.Args)
		}
		if result := p.FunctionResponse; result != nil {
			r.result(result.ID, result.Response.Output.or(result.Response.Error))
		}
	}
}

func (gemini) decode(data []byte, r *recorder) {
	var line struct {
		ID, Timestamp, Type, Model string
		Content                    content
		Tokens                     struct{ Input, Output, Cached, Thoughts, Tool int64 }
		ToolCalls                  []functionCall
	}
	if !parse(data, &line) || line.ID == "" {
		return
	}
	r.at(line.Timestamp)
	once := func(say func(string)) func(string) {
		return func(text string) {
			if message := r.seen.message(line.ID); text != "" && !message.text {
				message.text = true
				say(text)
			}
		}
	}
	t := line.Tokens
	switch line.Type {
	case "user":
		recordParts(line.Content, RoleUser, r, once(r.prompt))
	case "gemini":
		recordParts(line.Content, RoleAssistant, r, once(r.assistant))
		for _, call := range line.ToolCalls {
			r.call(call.ID, call.Name, call.Args)
		}
		r.model(line.Model)
		r.reply(line.ID, schema.Usage{
			InputTokens:  t.Input - t.Cached + t.Tool,
			CachedTokens: t.Cached,
			OutputTokens: t.Output + t.Thoughts,
		})
	case "error":
		recordParts(line.Content, RoleError, r, once(func(text string) { r.fail(Other, line.ID, text) }))
	}
}

// qwen reads Qwen Code's chat file.
type qwen struct{}

func (qwen) decode(data []byte, r *recorder) {
	var line struct {
		Timestamp, Type, Provenance, Model string
		IsSidechain                        bool
		Message                            struct{ Parts content }
		ContextWindowSize                  int64
		UsageMetadata                      struct {
			PromptTokenCount, CachedContentTokenCount, CandidatesTokenCount, TotalTokenCount int64
		}
		SystemPayload struct {
			UIEvent struct {
				Name    string `json:"event.name"`
				Message string `json:"error_message"`
			}
		}
	}
	if !parse(data, &line) || line.IsSidechain {
		return
	}
	r.at(line.Timestamp)
	u := line.UsageMetadata
	event := line.SystemPayload.UIEvent
	byPerson := line.Provenance == "" || line.Provenance == "real_user"
	switch {
	case line.Type == "user" && byPerson:
		recordParts(line.Message.Parts, RoleUser, r, r.prompt)
	case line.Type == "tool_result":
		recordParts(line.Message.Parts, RoleTool, r, func(string) {})
	case line.Type == "assistant":
		recordParts(line.Message.Parts, RoleAssistant, r, r.assistant)
		r.model(line.Model)
		r.context(0, line.ContextWindowSize)
		// Providers differ on whether the candidates' count includes thinking; the total does.
		output := max(u.CandidatesTokenCount, u.TotalTokenCount-u.PromptTokenCount)
		r.reply("", schema.Usage{
			InputTokens:  u.PromptTokenCount - u.CachedContentTokenCount,
			CachedTokens: u.CachedContentTokenCount,
			OutputTokens: output,
		})
	case event.Name == "qwen-code.api_error":
		r.add(Entry{Role: RoleError, Text: event.Message}) // not a Failure, since the request may be tried again
	}
}
