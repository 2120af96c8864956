package mcp

import (
	"cmp"
	"slices"
	"strings"

	"kangentic/adapters/history"
	"kangentic/hooks"
	"kangentic/schema"
)

const (
	defaultMaxChars = 50_000
	largestMaxChars = 500_000
)

type view string

const (
	viewFull      view = "full"
	viewResponses view = "responses"
	viewResult    view = "result"
)

// excerpt says how much of a conversation's end to give.
type excerpt struct {
	Tail     int `json:"tail,omitempty" jsonschema:"how many entries"`
	Offset   int `json:"offset,omitempty" jsonschema:"skip this many of the newest"`
	MaxChars int `json:"maxChars,omitempty"`
}

type conversation struct {
	Session schema.SessionID `json:"sessionId"`
	Agent   schema.AgentName `json:"agent"`
	File    string           `json:"file,omitempty"`
	Entries []history.Entry  `json:"entries"`
	Total   int              `json:"total"`
}

func (e excerpt) of(whole hooks.Transcript) conversation {
	entries := whole.Entries[:max(len(whole.Entries)-e.Offset, 0)]
	if e.Tail > 0 {
		entries = entries[max(len(entries)-e.Tail, 0):]
	}
	entries = newestThatFit(entries, min(cmp.Or(e.MaxChars, defaultMaxChars), largestMaxChars))
	return conversation{
		Session: whole.Session,
		Agent:   whole.Agent,
		File:    whole.File,
		Entries: append([]history.Entry{}, entries...),
		Total:   len(whole.Entries),
	}
}

// newestThatFit returns the end of a conversation. If the newest entry alone is too long, it returns the end of that.
func newestThatFit(entries []history.Entry, room int) []history.Entry {
	for i, entry := range slices.Backward(entries) {
		size := len(entry.Text) + len(entry.Output)
		if size <= room {
			room -= size
			continue
		}
		if i < len(entries)-1 {
			return entries[i+1:]
		}
		end := entry.Text[max(len(entry.Text)-room, 0):]
		entry.Text = "…" + strings.ToValidUTF8(end, "")
		entry.Output = ""
		return []history.Entry{entry}
	}
	return entries
}

// readTranscript falls back on what the agent has reported, if it keeps no history that can be read.
func (c *call) readTranscript(query hooks.TranscriptQuery) (hooks.Transcript, error) {
	whole, readErr := c.Project.Transcript(c.Ctx, query)
	if readErr == nil {
		return whole, nil
	}
	record, _, err := c.Project.Timeline(c.Ctx, query.SessionRef)
	if err != nil || record.LastMessage == "" {
		return hooks.Transcript{}, readErr
	}
	c.Notify(schema.AboutSession.Infof("Only its last reply is known: %v", readErr))
	reply := history.Entry{Role: history.RoleAssistant, Text: record.LastMessage}
	return hooks.Transcript{Session: record.ID, Agent: record.Agent, Entries: []history.Entry{reply}}, nil
}

func transcript(c *call, in struct {
	namedSession
	View   view   `json:"view,omitempty"`
	Search string `json:"search,omitempty"`
	excerpt
}) (conversation, error) {
	ref, err := c.sessionOrOwn(in.namedSession)
	if err != nil {
		return conversation{}, err
	}
	whole, err := c.readTranscript(hooks.TranscriptQuery{SessionRef: ref})
	if err != nil {
		return conversation{}, err
	}
	onlyReplies := in.View == viewResponses || in.View == viewResult
	search := strings.ToLower(in.Search)
	whole.Entries = slices.DeleteFunc(whole.Entries, func(entry history.Entry) bool {
		if onlyReplies && entry.Role != history.RoleAssistant {
			return true
		}
		return !strings.Contains(strings.ToLower(entry.Text), search)
	})
	if in.View == viewResult {
		in.Tail = 1
	}
	return in.of(whole), nil
}

func sessionHistory(c *call, in struct {
	ownTask
	excerpt
}) (conversation, error) {
	earlier, err := handoff(c, in.ownTask)
	if err != nil {
		return conversation{}, err
	}
	ref := hooks.SessionRef{Session: string(earlier.Session)}
	whole, err := c.readTranscript(hooks.TranscriptQuery{SessionRef: ref, Tools: true})
	if err != nil {
		return conversation{}, err
	}
	return in.of(whole), nil
}
