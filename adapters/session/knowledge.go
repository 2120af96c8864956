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
	words := strings.Join(strings.Fields(schema.Printable(text[:min(len(text), 4*fingerprintBytes)])), " ")
	return sha256.Sum256([]byte(words[:min(len(words), fingerprintBytes)]))
}

func (k *knowledge) noteAuthor(m message) {
	if k.ours == nil {
		k.ours = map[[sha256.Size]byte]bool{}
	}
	k.ours[fingerprint(m.text)] = m.origin != sent
}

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
		record.Recent = append(slices.Clone(record.Recent[max(0, len(record.Recent)-maxRecent+1):]), shortLine(text))
	}
}

// read takes in what the history has gained, and returns the failure of the latest turn if that is news.
func (k *knowledge) read() *history.Failure {
	if k.follower == nil {
		return nil
	}
	k.summary = k.follower.update()
	failure := k.summary.Failure
	switch {
	case failure == nil, k.prompted.IsZero(), k.handled != nil && failure.Turn == k.handled.Turn:
		return nil
	case !failure.At.IsZero() && failure.At.Before(k.prompted.Truncate(time.Millisecond)):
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
	summary := k.summary
	said := k.sent
	if record.HistoryFormat != "" {
		said = summary.UserMessages
	}
	if !k.prompted.IsZero() {
		record.UserMessages = nil
		for _, text := range said {
			if !k.ours[fingerprint(text)] {
				record.UserMessages = append(record.UserMessages, messageText(text))
			}
		}
	}
	if len(summary.Recent) > 0 {
		record.Recent = make([]string, len(summary.Recent))
		for i, text := range summary.Recent {
			record.Recent[i] = shortLine(text)
		}
		if !k.prompted.IsZero() && !k.replied && !slices.Equal(summary.Recent, k.before) {
			record.LastMessage = messageText(summary.Recent[len(summary.Recent)-1])
		}
	}
	record.ActiveModel = cmp.Or(shortLine(summary.Model), record.ActiveModel)
	cost := max(record.Usage.CostUSD, summary.Usage.CostUSD, k.meter.CostUSD)
	if summary.Usage != (schema.Usage{}) {
		record.Usage = summary.Usage
	}
	record.Usage.Turns = record.Turns
	record.Usage.CostUSD = cost
	if window := cmp.Or(k.meter.ContextWindow, summary.ContextWindow); window > 0 && summary.ContextTokens > 0 {
		record.ContextPercent = new(min(100, (100*summary.ContextTokens+window/2)/window))
	}
}

func messageText(text string) string {
	return schema.Printable(text[:min(len(text), schema.MaxTextBytes)])
}

// followHistory, with the lock held, makes the history that record names the one that is read.
func (sv *supervisor) followHistory(record Record) {
	k := &sv.knowledge
	if k.follower != nil && k.follower.path == record.HistoryFile {
		return
	}
	k.follower.close()
	k.follower = nil
	k.summary = history.Summary{}
	if record.HistoryFile != "" && record.HistoryFormat != "" {
		k.follower = newFollower(record.HistoryFormat, record.HistoryFile, sv.poke)
	}
}
