package history

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"kangentic/schema"
)

// The limits that keep a Summary small.
const (
	maxRecent       = 5
	maxRecentBytes  = 4 << 10
	maxUserMessages = 20
	maxUserBytes    = 32 << 10
	maxNameBytes    = 200
)

// A recorder takes what a decoder finds. It always keeps a Summary, and the rest only when asked.
type recorder struct {
	Summary
	// now is the time on the latest line that had one.
	now        time.Time
	seen       seen
	answered   bool // in this turn
	transcript *transcript
	onReply    func(Reply)
}

type transcript struct {
	entries []Entry
	calls   map[string]int // where each call is in entries, by its id
}

func (r *recorder) at(timestamp string) {
	now, err := time.Parse(time.RFC3339, timestamp)
	if err != nil {
		return
	}
	if now.Year() > 1970 && now.Year() < 9999 { // JSON cannot hold every year
		r.now = now.UTC()
	}
}

func (r *recorder) add(entry Entry) {
	entry.At = r.now
	if r.transcript != nil {
		r.transcript.entries = append(r.transcript.entries, entry)
	}
}

func (r *recorder) beginTurn() {
	r.UserMessages = nil
	r.Failure = nil
	r.answered = false
}

// prompt records a message that begins a turn.
func (r *recorder) prompt(text string) {
	if strings.TrimSpace(text) != "" {
		r.beginTurn()
		r.user(text)
	}
}

// user records a message within a turn.
func (r *recorder) user(text string) {
	text = strings.TrimSpace(text)
	if text == "" {
		return
	}
	r.UserMessages = keepLast(maxUserMessages, r.UserMessages, clip(text, maxUserBytes))
	r.Failure = nil
	r.add(Entry{Role: RoleUser, Text: text})
}

func (r *recorder) assistant(text string) {
	text = strings.TrimSpace(text)
	if text == "" {
		return
	}
	r.Recent = keepLast(maxRecent, r.Recent, clip(text, maxRecentBytes))
	r.Failure = nil
	r.add(Entry{Role: RoleAssistant, Text: text})
	if !r.answered {
		r.answered = true
		r.report(schema.Usage{Turns: 1})
	}
}

// call records a tool call, once for each id.
func (r *recorder) call(id, tool string, arguments []byte) {
	if r.transcript == nil {
		return
	}
	if _, repeated := r.transcript.calls[id]; id == "" || !repeated {
		r.transcript.calls[id] = len(r.transcript.entries)
		r.add(Entry{Role: RoleTool, Tool: cmp.Or(tool, "tool"), Text: argumentText(arguments)})
	}
}

func (r *recorder) result(id string, output content) {
	if r.transcript == nil {
		return
	}
	if at, called := r.transcript.calls[id]; called {
		r.transcript.entries[at].Output = strings.TrimRight(output.text(), "\r\n")
	}
}

func (r *recorder) fail(kind FailureKind, turn, message string) {
	message = cmp.Or(strings.TrimSpace(message), "the turn failed")
	r.Failure = &Failure{Kind: kind, Message: clip(message, maxRecentBytes), Turn: clip(turn, maxNameBytes), At: r.now}
	r.add(Entry{Role: RoleError, Text: message})
}

func (r *recorder) model(name string) { r.Model = cmp.Or(clip(name, maxNameBytes), r.Model) }

// context takes zero for a number that the line does not give.
func (r *recorder) context(tokens, window int64) {
	r.ContextTokens = cmp.Or(int(max(tokens, 0)), r.ContextTokens)
	r.ContextWindow = cmp.Or(int(max(window, 0)), r.ContextWindow)
}

func (r *recorder) spend(usage schema.Usage) {
	if total := r.Usage.Plus(usage); usage.Plausible() && total.Plausible() {
		r.Usage = total
		r.report(usage)
	}
}

func (r *recorder) report(usage schema.Usage) {
	if r.onReply != nil && usage != (schema.Usage{}) {
		r.onReply(Reply{At: r.now, Usage: usage})
	}
}

// reply records one request's usage, which is also the size of the context.
// A reply with an id counts once, however often it is written.
func (r *recorder) reply(id string, usage schema.Usage) {
	if !usage.Plausible() {
		return
	}
	r.context(usage.InputTokens+usage.CachedTokens+usage.OutputTokens, 0)
	message := r.seen.message(id)
	more := usage.Beyond(message.usage)
	message.usage = message.usage.Plus(more)
	r.spend(more)
}

// keepLast appends text, and drops the oldest of texts so that no more than n are left.
func keepLast(n int, texts []string, text string) []string {
	excess := max(len(texts)+1-n, 0)
	return append(slices.Delete(texts, 0, excess), text)
}

// clip copies what it keeps, so that the rest of a long text can be freed.
func clip(text string, limit int) string {
	if len(text) <= limit {
		return strings.Clone(text)
	}
	return strings.ToValidUTF8(text[:limit-len("…")], "") + "…"
}
