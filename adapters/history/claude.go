package history

import (
	"encoding/json"
	"strings"

	"kangentic/schema"
)

// claude reads Claude Code's history. A reply takes one line for each of its blocks, and each line repeats the usage.
type claude struct{ cost float64 }

type claudeLine struct {
	Type, Timestamp, UUID                 string
	IsSidechain, IsMeta, IsCompactSummary bool
	IsAPIErrorMessage                     bool
	Error                                 string
	TotalCostUSD                          float64
	Attachment                            struct {
		Type, CommandMode string
		Prompt            content
	}
	Message struct {
		ID, Model string
		Content   content
		Usage     struct {
			Input      int64 `json:"input_tokens"`
			CacheWrite int64 `json:"cache_creation_input_tokens"`
			CacheRead  int64 `json:"cache_read_input_tokens"`
			Output     int64 `json:"output_tokens"`
		}
	}
}

// block is a part of a message in Anthropic's API.
type block struct {
	Type, Text, ID, Name string
	Input                json.RawMessage
	ToolUseID            string `json:"tool_use_id"`
	Content              content
}

func (c *claude) decode(data []byte, r *recorder) {
	var line claudeLine
	if !parse(data, &line) || line.IsSidechain || line.IsMeta || line.IsCompactSummary {
		return
	}
	r.at(line.Timestamp)
	message := line.Message
	queuedPrompt := line.Attachment.Type == "queued_command" && line.Attachment.CommandMode == "prompt"
	switch {
	case line.Type == "user":
		r.prompt(userBlocks(message.Content, r))
	case line.Type == "attachment" && queuedPrompt:
		r.user(userBlocks(line.Attachment.Prompt, r))
	case line.Type == "assistant" && line.IsAPIErrorMessage:
		kind := Other
		if line.Error == "rate_limit" || line.Error == "billing_error" {
			kind = UsageLimit
		}
		r.fail(kind, line.UUID, message.Content.text())
	case line.Type == "assistant" && message.Model != "<synthetic>":
		assistantBlocks(message.Content, r)
		r.model(message.Model)
		u := message.Usage
		r.reply(message.ID, schema.Usage{
			InputTokens:  u.Input + u.CacheWrite,
			CachedTokens: u.CacheRead,
			OutputTokens: u.Output,
		})
	case line.Type == "cost-state" && line.TotalCostUSD > c.cost:
		r.spend(schema.Usage{CostUSD: line.TotalCostUSD - c.cost})
		c.cost = line.TotalCostUSD
	}
}

func assistantBlocks(c content, r *recorder) {
	for _, b := range partsOf[block](c) {
		switch b.Type {
		case "text":
			r.assistant(b.Text)
		case "tool_use":
			r.call(b.ID, b.Name, b.Input)
		}
	}
}

// userBlocks records the tools' results in a user's message, and returns what the person wrote.
func userBlocks(c content, r *recorder) string {
	var texts []string
	for _, b := range partsOf[block](c) {
		if b.Type == "tool_result" {
			r.result(b.ToolUseID, b.Content)
		} else if text := typed(b.Text); text != "" {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, "\n")
}
