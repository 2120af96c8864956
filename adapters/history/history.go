// Package history reads the conversations that agent CLIs keep on disk. Each
// format has one decoder, which tells a recorder what each line means.
package history

import (
	"errors"
	"time"

	"kangentic/adapters"
	"kangentic/schema"
)

// errFormat says that no decoder knows a format.
var errFormat = errors.New("its format is not one that kangentic reads")

// Summary is how a conversation stands.
type Summary struct {
	// Recent holds the last five things that the agent said, narration included, oldest first.
	Recent []string
	Model  string
	// Usage is the total so far. Its Turns is zero.
	Usage schema.Usage
	// ContextTokens is how much of ContextWindow is in use. Either is zero where the CLI does not record it.
	ContextTokens, ContextWindow int
	// UserMessages are those of the latest turn, without text that the CLI injected.
	UserMessages []string
	// Failure is set if the latest turn ended in an error.
	Failure *Failure
}

// FailureKind sorts errors by what can be done about them.
type FailureKind string

// Only an Overloaded turn is ever tried again.
const (
	Overloaded FailureKind = "overloaded" // Codex's model is at capacity
	UsageLimit FailureKind = "usageLimit"
	Other      FailureKind = "other"
)

// Failure is the error that ended a turn.
type Failure struct {
	Kind    FailureKind
	Message string
	// Turn tells one failed turn from the next.
	Turn string
	At   time.Time
}

// Role is who an entry comes from.
type Role string

// A tool call and its result are one entry, of RoleTool.
const (
	RoleUser      Role = "user"
	RoleAssistant Role = "assistant"
	RoleTool      Role = "tool"
	RoleError     Role = "error" // the CLI's report of a failed turn
)

// Entry is a message, or a tool call with its result.
type Entry struct {
	Role Role `json:"role"`
	// Text is the message, or the arguments of the call.
	Text   string    `json:"text"`
	Tool   string    `json:"tool,omitempty"`
	Output string    `json:"output,omitempty"`
	At     time.Time `json:"at,omitzero"`
}

// Reply is what one answer from the model used. At is zero where the CLI records no times.
type Reply struct {
	At    time.Time
	Usage schema.Usage
}

// A decoder reads one file, a line at a time, and passes over what it does not understand.
type decoder interface {
	decode(line []byte, r *recorder)
}

func decoderFor(format adapters.HistoryFormat) decoder {
	switch format {
	case "claude":
		return &claude{}
	case "codex":
		return &codex{}
	case "gemini":
		return gemini{}
	case "qwen":
		return qwen{}
	case "copilot":
		return copilot{}
	case "opencode":
		return opencode{}
	case "aider":
		return &aider{}
	case "kimi":
		return kimi{}
	case "droid":
		return droid{}
	case "grok":
		return grok{}
	case "antigravity":
		return &antigravity{}
	}
	return nil
}

// Read returns a whole conversation.
func Read(format adapters.HistoryFormat, path string) ([]Entry, error) {
	r := recorder{transcript: &transcript{calls: map[string]int{}}}
	err := readAll(format, path, &r)
	return r.transcript.entries, err
}

// Replies returns the usage in a conversation, reply by reply.
// A turn counts at the first thing that the agent says in it.
func Replies(format adapters.HistoryFormat, path string) ([]Reply, error) {
	var replies []Reply
	r := recorder{onReply: func(reply Reply) { replies = append(replies, reply) }}
	err := readAll(format, path, &r)
	return replies, err
}

func readAll(format adapters.HistoryFormat, path string, r *recorder) error {
	d := decoderFor(format)
	if d == nil {
		return errFormat
	}
	file, _, err := openRegular(path)
	if err != nil {
		return err
	}
	defer file.Close() //nolint:errcheck // it was only read
	var from position
	err = from.readLines(file, func(line []byte) { d.decode(line, r) })
	if multiline, ok := d.(interface{ flush(*recorder) }); ok {
		multiline.flush(r)
	}
	return err
}
