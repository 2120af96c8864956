package history

import "kangentic/schema"

// opencode reads the file that kangentic's plugin writes, since OpenCode's own history is a database.
type opencode struct{}

func (opencode) decode(data []byte, r *recorder) {
	var line struct {
		Role                  Role
		Text, Model, At       string
		Tools                 []string
		Input, Output, Cached int64
		Cost                  float64
	}
	if !parse(data, &line) {
		return
	}
	r.at(line.At)
	switch line.Role {
	case RoleUser:
		r.prompt(line.Text)
	case RoleAssistant:
		r.assistant(line.Text)
		for _, tool := range line.Tools {
			r.call("", tool, nil)
		}
		r.model(line.Model)
		r.reply("", schema.Usage{
			InputTokens:  line.Input,
			OutputTokens: line.Output,
			CachedTokens: line.Cached,
			CostUSD:      line.Cost,
		})
	}
}
