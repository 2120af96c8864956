package history

// droid reads Factory Droid's session file, whose messages are in the shape of Anthropic's API. It holds no usage.
type droid struct{}

func (droid) decode(data []byte, r *recorder) {
	var line struct {
		Type, Timestamp string
		Message         struct {
			Role    Role
			ModelID string
			Content content
		}
	}
	if !parse(data, &line) || line.Type != "message" {
		return
	}
	r.at(line.Timestamp)
	switch line.Message.Role {
	case RoleUser:
		r.prompt(userBlocks(line.Message.Content, r))
	case RoleAssistant:
		assistantBlocks(line.Message.Content, r)
		r.model(line.Message.ModelID)
	}
}
