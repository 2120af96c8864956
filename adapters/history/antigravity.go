package history

import (
	"cmp"
	"encoding/json"
	"strconv"

	"kangentic/schema"
)

// antigravity reads Antigravity's transcript of steps. Calls have no ids: their results follow in the same order.
type antigravity struct{ calls, results int }

func (a *antigravity) decode(data []byte, r *recorder) {
	var step struct {
		Source, Type, Model string
		Content             content
		At                  string `json:"created_at"`
		Input               int64  `json:"input_tokens"`
		Output              int64  `json:"output_tokens"`
		Cached              int64  `json:"cache_read_tokens"`
		Calls               []struct {
			Name string
			Args json.RawMessage
		} `json:"tool_calls"`
	}
	if !parse(data, &step) {
		return
	}
	r.at(step.At)
	isResult := step.Source == "MODEL" || step.Type == "ERROR_MESSAGE"
	switch {
	case step.Type == "USER_INPUT":
		text := step.Content.text()
		r.prompt(cmp.Or(inTag(text, "USER_REQUEST"), text))
	case step.Type == "PLANNER_RESPONSE":
		r.assistant(step.Content.text())
		a.results = a.calls
		for _, call := range step.Calls {
			r.call(strconv.Itoa(a.calls), call.Name, call.Args)
			a.calls++
		}
		r.model(step.Model)
		r.reply("", schema.Usage{InputTokens: step.Input, OutputTokens: step.Output, CachedTokens: step.Cached})
	case isResult && a.results < a.calls:
		r.result(strconv.Itoa(a.results), step.Content)
		a.results++
	}
}
