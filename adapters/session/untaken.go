package session

import "slices"

// untakenOf returns the ids of the messages that a session starts with.
func untakenOf(spec Spec) []MessageID {
	var ids []MessageID
	if spec.InPrompt != "" {
		ids = append(ids, spec.InPrompt)
	}
	for _, m := range spec.Messages {
		ids = withID(ids, m.ID)
	}
	return ids
}

// withID and withoutID leave ids as it is, since earlier records share it.
func withID(ids []MessageID, id MessageID) []MessageID {
	if id == "" || slices.Contains(ids, id) {
		return ids
	}
	return append(slices.Clip(ids), id)
}

func withoutID(ids []MessageID, id MessageID) []MessageID {
	at := slices.Index(ids, id)
	if at < 0 {
		return ids
	}
	return slices.Concat(ids[:at], ids[at+1:])
}
