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

// Transcript reads the history that a task's agent keeps.
func (s *Service) Transcript(ctx context.Context, query TranscriptQuery) (Transcript, error) {
	task, record, err := s.FindSession(ctx, query.SessionRef)
	if err != nil {
		return Transcript{}, err
	}
	records, err := s.Sessions.History(task.ID)
	if err != nil {
		return Transcript{}, err
	}
	latest := records[len(records)-1]
	earlier := records[:len(records)-1]
	if query.Session == "" && len(earlier) > 0 {
		s.Notices.Infof("This is the latest session; --session reads an earlier one: %s.", listSessions(earlier))
	}

	entries, err := readConversation(record)
	if err != nil && record.ID == latest.ID {
		return Transcript{}, schema.Errorf("%w; %s shows its screen", err, task.Action(schema.OpPeek))
	}
	if err != nil {
		return Transcript{}, err
	}
	if record.ID == latest.ID {
		s.Cards.NoteLook(task.ID)
	}
	if lacksLastReply(entries, record, s.Now()) {
		reply := history.Entry{Role: history.RoleAssistant, Text: record.LastMessage, At: record.UpdatedAt}
		entries = append(entries, reply)
	}
	if query.Last > 0 && len(entries) > query.Last {
		entries = entries[len(entries)-query.Last:]
	}
	if !query.Tools {
		shortenToolCalls(entries)
	}
	return Transcript{
		Task:    task.ID,
		Session: record.ID,
		Agent:   record.Agent,
		File:    record.HistoryFile,
		Entries: entries,
	}, nil
}

// readConversation returns at least one entry, or an error.
func readConversation(record session.Record) ([]history.Entry, error) {
	if record.HistoryFile == "" && record.HistoryFormat == "" {
		return nil, fmt.Errorf("%s keeps no history that kangentic can read", record.Agent)
	}
	if record.HistoryFile == "" {
		return nil, fmt.Errorf("no history is known yet for this %s session", record.Agent)
	}
	entries, err := history.Read(record.HistoryFormat, record.HistoryFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s has not written its history at %s, or has removed it",
			record.Agent, record.HistoryFile)
	}
	if err != nil {
		return nil, schema.Failed.Errorf("", "cannot read %s's history at %s: %w", record.Agent, record.HistoryFile, err)
	}
	if len(entries) == 0 {
		return nil, fmt.Errorf("cannot read %s's history at %s: it holds no message in a form that kangentic knows",
			record.Agent, record.HistoryFile)
	}
	return entries, nil
}

// lacksLastReply is true in the moment after a CLI has ended its turn, and before it has written the reply down.
func lacksLastReply(entries []history.Entry, record session.Record, now time.Time) bool {
	const writeDelay = 5 * time.Second
	answered := record.State == schema.SessionIdle && record.Cause != session.CauseUnanswered && record.LastMessage != ""
	if !answered || now.Sub(record.UpdatedAt) >= writeDelay {
		return false
	}
	last := entries[len(entries)-1].Role
	return last == history.RoleUser || last == history.RoleTool
}

// shortenToolCalls keeps only the start of each call's first line, and drops its output.
func shortenToolCalls(entries []history.Entry) {
	for i, entry := range entries {
		if entry.Role != history.RoleTool {
			continue
		}
		line, _, _ := strings.Cut(entry.Text, "\n")
		line = fmt.Sprintf("%.100s", line)
		if line != entry.Text {
			line += " …"
		}
		entries[i].Text = line
		entries[i].Output = ""
	}
}
