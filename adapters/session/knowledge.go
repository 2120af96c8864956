package session

import (
	"cmp"
	"crypto/sha256"
	"slices"
	"strings"
	"time"

	"kangentic/adapters"
	"kangentic/adapters/history"
	"kangentic/schema"
)

const (
	maxRecent        = 5
	searchInterval   = time.Second
	fingerprintBytes = 4 << 10 // a history's summary keeps only the start of a long message
)

// knowledge is what the agent has said and spent, from its reports and its
// history file. It is guarded by the supervisor's lock.
type knowledge struct {
	follower *follower // nil while no history is known
	searched time.Time // for the conversation
	summary  history.Summary
	meter    adapters.Meter

	prompted time.Time        // zero until the first in this run, when the history's latest turn is an old one
	before   []string         // the history's messages when the latest prompt was taken
	handled  *history.Failure // the last failure that was acted on, or that belongs to an earlier turn
	opener   string           // the prompt that, by the history, opened the turn that was last answered
	replied  bool             // a report has given this turn's reply, which the history may not have yet

	ours map[[sha256.Size]byte]bool // the texts that no person wrote
	sent []string                   // in this turn
}

// fingerprint survives what typing and an input box do to white space and control characters.
func fingerprint(text string) [sha256.Size]byte {
	printable := schema.Printable(firstBytes(text, 4*fingerprintBytes))
	words := strings.Join(strings.Fields(printable), " ")
	return sha256.Sum256([]byte(firstBytes(words, fingerprintBytes)))
}

func firstBytes(text string, count int) string { return text[:min(len(text), count)] }

// noteAuthor remembers whether a person wrote a message, since the history does not say.
func (k *knowledge) noteAuthor(m message) {
	if k.ours == nil {
		k.ours = map[[sha256.Size]byte]bool{}
	}
	k.ours[fingerprint(m.text)] = m.origin != sent
}

// notePrompt is told that the agent has taken a prompt.
func (k *knowledge) notePrompt(m message, newTurn bool) {
	k.prompted = time.Now()
	k.replied = false
	k.before = k.summary.Recent
	k.handled = k.summary.Failure
	if newTurn {
		k.sent = nil
	}
	if m.origin == sent && m.text != "" {
		k.sent = append(k.sent, m.text)
	}
}

// noteEvent puts what a report says on the record.
func (k *knowledge) noteEvent(record *Record, event adapters.Event) {
	text := messageText(event.Text)
	switch event.Kind {
	case adapters.EventAnswered:
		record.Turns++
		record.LastMessage = text
		k.replied = text != ""
	case adapters.EventWorking:
		record.LastMessage = cmp.Or(text, record.LastMessage)
		k.replied = false
	case adapters.EventPlanApproved:
		record.Permission = cmp.Or(event.Permission, schema.PermissionDefault)
		return
	default:
		return
	}
	if text != "" && record.HistoryFormat == "" {
		record.Recent = slices.Clone(lastOf(record.Recent, maxRecent-1)) // earlier records share the slice
		record.Recent = append(record.Recent, shortLine(text))
	}
}

// read takes in what the history has gained, and returns the failure of the latest turn if that is news.
func (k *knowledge) read() *history.Failure {
	if k.follower == nil {
		return nil
	}
	k.summary = k.follower.update()
	failure := k.summary.Failure
	if failure == nil || k.prompted.IsZero() {
		return nil
	}
	if k.handled != nil && failure.Turn == k.handled.Turn {
		return nil
	}
	if !failure.At.IsZero() && failure.At.Before(k.prompted.Truncate(time.Millisecond)) {
		return nil // an earlier turn's, written late
	}
	k.handled = failure
	return failure
}

// turnOpener returns the prompt that opened the history's latest turn.
func (k *knowledge) turnOpener() string {
	if len(k.summary.UserMessages) == 0 {
		return ""
	}
	return k.summary.UserMessages[0]
}

// fill puts what is known on a record.
func (k *knowledge) fill(record *Record) {
	k.fillUserMessages(record)
	k.fillAgentMessages(record)
	k.fillUsage(record)
}

func (k *knowledge) fillUserMessages(record *Record) {
	if k.prompted.IsZero() {
		return
	}
	prompts := k.sent
	if record.HistoryFormat != "" {
		prompts = k.summary.UserMessages
	}
	record.UserMessages = nil
	for _, text := range prompts {
		if !k.ours[fingerprint(text)] {
			record.UserMessages = append(record.UserMessages, messageText(text))
		}
	}
}

func (k *knowledge) fillAgentMessages(record *Record) {
	recent := k.summary.Recent
	if len(recent) == 0 {
		return
	}
	record.Recent = make([]string, len(recent))
	for i, text := range recent {
		record.Recent[i] = shortLine(text)
	}
	saidSincePrompt := !k.prompted.IsZero() && !slices.Equal(recent, k.before)
	if saidSincePrompt && !k.replied {
		record.LastMessage = messageText(recent[len(recent)-1])
	}
}

func (k *knowledge) fillUsage(record *Record) {
	summary := k.summary
	record.ActiveModel = cmp.Or(shortLine(summary.Model), record.ActiveModel)
	cost := max(record.Usage.CostUSD, summary.Usage.CostUSD, k.meter.CostUSD)
	if summary.Usage != (schema.Usage{}) {
		record.Usage = summary.Usage
	}
	record.Usage.Turns = record.Turns
	record.Usage.CostUSD = cost

	window := cmp.Or(k.meter.ContextWindow, summary.ContextWindow)
	if window > 0 && summary.ContextTokens > 0 {
		rounded := (100*summary.ContextTokens + window/2) / window
		record.ContextPercent = new(min(100, rounded))
	}
}

func messageText(text string) string {
	return schema.Printable(firstBytes(text, schema.MaxTextBytes))
}

// follow makes the history that record names the one that is read. It calls grown when that may have changed.
func (k *knowledge) follow(record Record, grown func()) {
	if k.follower != nil && k.follower.path == record.HistoryFile {
		return
	}
	k.follower.close()
	k.follower = nil
	k.summary = history.Summary{}
	if record.HistoryFile != "" && record.HistoryFormat != "" {
		k.follower = newFollower(record.HistoryFormat, record.HistoryFile, grown)
	}
}
