package records

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"time"

	"kangentic/adapters/history"
	"kangentic/adapters/session"
	"kangentic/schema"
)

// TranscriptQuery says which conversation to read, and how much of it.
type TranscriptQuery struct {
	SessionRef
	// Tools keeps tool calls whole. Otherwise each is cut to a line, with no output.
	Tools bool
	// Last keeps only that many entries, if it is positive.
	Last int
}

// Transcript is a session's conversation.
type Transcript struct {
	Task    schema.TaskID    `json:"task"`
	Session schema.SessionID `json:"session"`
	Agent   schema.AgentName `json:"agent"`
	File    string           `json:"file"`
	Entries []history.Entry  `json:"entries"`
}

func readConversation(record session.Record) ([]history.Entry, error) {
	switch {
	case record.HistoryFile == "" && record.HistoryFormat == "":
		return nil, fmt.Errorf("%s keeps no history that kangentic can read", record.Agent)
	case record.HistoryFile == "":
		return nil, fmt.Errorf("no history is known yet for this %s session", record.Agent)
	}
	entries, err := history.Read(record.HistoryFormat, record.HistoryFile)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("%s has not written its history at %s, or has removed it", record.Agent, record.HistoryFile)
	case err == nil && len(entries) == 0:
		err = errors.New("it holds no message in a form that kangentic knows")
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %s's history at %s: %w", record.Agent, record.HistoryFile, err)
	}
	return entries, nil
}

// foldCall keeps the start of a call's first argument.
func foldCall(arguments string) string {
	line, _, _ := strings.Cut(arguments, "\n")
	line = fmt.Sprintf("%.100s", line)
	if line != arguments {
		line += " …"
	}
	return line
}

// Transcript reads the history that a task's agent keeps.
func (s *Service) Transcript(ctx context.Context, query TranscriptQuery) (Transcript, error) {
	task, record, err := s.SessionAt(ctx, query.SessionRef)
	if err != nil {
		return Transcript{}, err
	}
	records, err := s.Sessions.History(task.ID)
	if err != nil {
		return Transcript{}, err
	}
	if query.Session == "" && len(records) > 1 {
		s.Notices.Infof("This is the latest session; --session reads an earlier one: %s.", listSessions(records[:len(records)-1]))
	}
	entries, err := readConversation(record)
	if err != nil {
		if record.ID == records[len(records)-1].ID {
			err = fmt.Errorf("%w; `kangentic peek %s` shows its screen", err, task.Short)
		}
		return Transcript{}, err
	}
	// A CLI can end its turn a moment before it writes the reply down.
	if last := entries[len(entries)-1].Role; record.State == schema.SessionIdle && record.Reason == "" && record.LastMessage != "" &&
		(last == history.RoleUser || last == history.RoleTool) && time.Since(record.UpdatedAt) < 5*time.Second {
		entries = append(entries, history.Entry{Role: history.RoleAssistant, Text: record.LastMessage, At: record.UpdatedAt})
	}
	if query.Last > 0 {
		entries = entries[max(len(entries)-query.Last, 0):]
	}
	for i, entry := range entries {
		if entry.Role == history.RoleTool && !query.Tools {
			entries[i].Text, entries[i].Output = foldCall(entry.Text), ""
		}
	}
	return Transcript{Task: task.ID, Session: record.ID, Agent: record.Agent, File: record.HistoryFile, Entries: entries}, nil
}
