package history

import "kangentic/schema"

// seenBatch is how many messages seen forgets at a time.
const seenBatch = 1000

// seen remembers the latest thousand messages or so, for CLIs that write one message several times.
type seen struct{ newer, older map[string]*recorded }

// recorded is how much of a message has been recorded.
type recorded struct {
	text  bool
	usage schema.Usage
}

// message returns what is recorded of a message, for the caller to update.
func (s *seen) message(id string) *recorded {
	if id == "" || len(id) > maxNameBytes {
		return &recorded{}
	}
	if known := s.newer[id]; known != nil {
		return known
	}
	known := s.older[id]
	if known == nil {
		known = &recorded{}
	}
	if s.newer == nil || len(s.newer) == seenBatch {
		s.older = s.newer
		s.newer = map[string]*recorded{}
	}
	s.newer[id] = known
	return known
}
