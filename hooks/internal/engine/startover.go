package engine

import (
	"errors"
	"io/fs"
	"os"

	"kangentic/adapters"
	"kangentic/adapters/session"
	"kangentic/hooks/internal/transition"
	"kangentic/schema"
)

// sessionToResume returns the zero Record for a new session.
func (s *Service) sessionToResume(task schema.TaskID, id schema.SessionID) session.Record {
	records, _ := s.Sessions.History(task) // planning has just read it
	for _, record := range records {
		if record.ID == id {
			return record
		}
	}
	return session.Record{}
}

// mentionStartingOver says at once what can be known of a resume that continues nothing.
// Whether a CLI finds its conversation shows only later, and the supervisor announces that.
func (s *Service) mentionStartingOver(earlier session.Record) {
	neverRan := earlier.Command == nil
	if neverRan || earlier.Agent == transition.ScriptAgent {
		return
	}
	notices := s.Notices.About(schema.AboutSession)
	capabilities, _ := adapters.CapabilitiesOf(earlier.Agent)
	switch {
	case !capabilities.Resume:
		notices.Infof("%s cannot continue a conversation, so it starts over with the task's prompt.", earlier.Agent)
	case earlier.Conversation == "":
		notices.Infof("%s had not begun a conversation, so it starts over with the task's prompt.", earlier.Agent)
	case earlier.HistoryFile != "" && isMissing(earlier.HistoryFile):
		notices.Infof("Its history is gone from %s. Unless %s finds the conversation elsewhere, "+
			"it starts over with the task's prompt.", earlier.HistoryFile, earlier.Agent)
	}
}

func isMissing(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}
