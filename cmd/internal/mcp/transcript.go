package mcp

import (
	"cmp"
	"slices"
	"strings"

	"kangentic/adapters/history"
	"kangentic/hooks"
	"kangentic/schema"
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
	room := min(cmp.Or(e.MaxChars, 50_000), 500_000)
	for i, entry := range slices.Backward(entries) {
		if size := len(entry.Text) + len(entry.Output); size <= room {
			room -= size
		} else if i < len(entries)-1 {
			entries = entries[i+1:]
			break
		} else { // the newest alone is too long
			entry.Text = "…" + strings.ToValidUTF8(entry.Text[max(len(entry.Text)-room, 0):], "")
			entry.Output = ""
			entries = []history.Entry{entry}
			break
		}
	}
	return conversation{
		Session: whole.Session,
		Agent:   whole.Agent,
		File:    whole.File,
		Entries: append([]history.Entry{}, entries...),
		Total:   len(whole.Entries),
	}
}

// read falls back on what the agent has reported, if it keeps no history that can be read.
func (c *call) read(query hooks.TranscriptQuery) (hooks.Transcript, error) {
	whole, err := c.Transcript(c.ctx, query)
	if err == nil {
		return whole, nil
	}
	record, _, findErr := c.Timeline(c.ctx, query.SessionRef)
	if findErr != nil || record.LastMessage == "" {
		return whole, err
	}
	c.options.Notify("Only its last reply is known: " + err.Error())
	return hooks.Transcript{Session: record.ID, Agent: record.Agent, Entries: []history.Entry{{Role: history.RoleAssistant, Text: record.LastMessage}}}, nil
}

func transcript(c *call, in struct {
	namedSession
	View   view   `json:"view,omitempty"`
	Search string `json:"search,omitempty"`
	excerpt
}) (conversation, error) {
	ref, err := c.ref(in.namedSession)
	if err != nil {
		return conversation{}, err
	}
	whole, err := c.read(hooks.TranscriptQuery{SessionRef: ref})
	whole.Entries = slices.DeleteFunc(whole.Entries, func(entry history.Entry) bool {
		return cmp.Or(in.View, viewFull) != viewFull && entry.Role != history.RoleAssistant ||
			!strings.Contains(strings.ToLower(entry.Text), strings.ToLower(in.Search))
	})
	if in.View == viewResult {
		in.Tail = 1
	}
	return in.of(whole), err
}

func sessionHistory(c *call, in struct {
	ownTask
	excerpt
}) (conversation, error) {
	earlier, err := c.handoff(in.TaskID)
	if err != nil {
		return conversation{}, err
	}
	whole, err := c.read(hooks.TranscriptQuery{SessionRef: hooks.SessionRef{Session: string(earlier.Session)}, Tools: true})
	return in.of(whole), err
}
