package main

import "time"

type kind int

const (
	userText kind = iota
	assistantText
	toolResult
)

// An item is one piece of the conversation, whatever the wire format.
type item struct {
	kind kind
	text string
}

type tool struct {
	name      string
	namespace string // OpenAI Responses only
	schema    schema
}

type schema struct {
	Required []string
}

type request struct {
	model  string
	stream bool
	items  []item
	tools  []tool
	// planFile is where Claude Code, in plan mode, wants the plan.
	planFile string
}

// addText records a message's text. System and developer messages are dropped.
func (r *request) addText(role, text string) {
	if text == "" {
		return
	}
	switch role {
	case "user":
		r.items = append(r.items, item{userText, text})
	case "assistant", "model":
		r.items = append(r.items, item{assistantText, text})
	}
}

func (r *request) addResult(text string) {
	r.items = append(r.items, item{toolResult, text})
}

func (r *request) texts(k kind) []string {
	var out []string
	for _, it := range r.items {
		if it.kind == k {
			out = append(out, it.text)
		}
	}
	return out
}

func (r *request) toolNames() []string {
	var out []string
	for _, t := range r.tools {
		out = append(out, t.name)
	}
	return out
}

type call struct {
	Name      string `json:"name"`
	Namespace string `json:"namespace,omitempty"`
	Args      obj    `json:"args"`
}

type reply struct {
	Text   string `json:"text,omitempty"`
	Call   *call  `json:"call,omitempty"`
	Status int    `json:"status,omitempty"`
	// Code is an error inside a response that began well. OpenAI Responses only.
	Code string `json:"code,omitempty"`

	id    string
	delay time.Duration
}
