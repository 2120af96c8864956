package schema

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
)

// A purge is a `deleted` event with one of these values, so that a build which knows of no purge sees a deletion.
const (
	// valuePurged marks the event that records who purged the task.
	valuePurged = "purged"
	// valueRedacted marks an event that stands in the place of one that held the task's text.
	valueRedacted = "redacted"
)

// PurgedText stands wherever a purged task's text was.
const PurgedText = "(purged)"

// PurgeOf returns the event, still unsigned, that records a task's purge.
func PurgeOf(task TaskID) Event {
	return Event{Kind: Deleted, Task: task, Title: PurgedText, Value: valuePurged}
}

// PurgedBranch is the name that a purged task's branch gets, since its own came from the title.
func PurgedBranch(task TaskID) Branch { return Branch("purged-" + task) }

// NamedAfter reports whether a branch has a task's id in its name, and has not been renamed by a purge.
func (b Branch) NamedAfter(task TaskID) bool {
	return strings.Contains(string(b), string(task)) && !strings.HasPrefix(string(b), string(PurgedBranch(task)))
}

// IsPurge reports whether the event records a purge.
func (e *Event) IsPurge() bool { return e.Kind == Deleted && e.Value == valuePurged }

// IsRedacted reports whether the event stands for one that a purge has taken away.
func (e *Event) IsRedacted() bool {
	return (e.Kind == Created || e.Kind == Deleted) && e.Value == valueRedacted
}

// ShowsPurge reports whether the event shows that its task is purged. Such an event holds none of the task's text.
func (e *Event) ShowsPurge() bool { return e.IsPurge() || e.IsRedacted() }

// Redacted returns what stands for an event of a purged task. It keeps only who acted and when.
func (e *Event) Redacted() []Event {
	if e.ShowsPurge() {
		return []Event{*e}
	}
	deleted := Event{
		Kind: Deleted, Task: e.Task, Title: PurgedText, Value: valueRedacted,
		Command: e.Command, By: e.By, Actor: e.Actor, Agent: e.Agent, Clone: e.Clone, At: e.At, ID: e.ID,
	}
	if e.Kind != Created {
		return []Event{deleted}
	}
	// The task goes on existing, so that its id still names it.
	created := deleted
	created.Kind = Created
	created.To = e.To
	created.Column = e.Column
	created.Role = e.Role
	created.Order = e.Order
	deleted.Command = e.CommandID()
	deleted.ID += "-gone"
	return []Event{created, deleted}
}

// Redact returns a change file, or a part of one, without the text of the purged tasks. Other tasks' events keep
// their bytes. The result depends on nothing else, so all clones make the same file, and git sees no conflict.
func Redact(content []byte, purged []TaskID) []byte {
	isNamed := func(task TaskID) bool { return bytes.Contains(content, []byte(task)) }
	if !slices.ContainsFunc(purged, isNamed) {
		return content
	}
	redacted := make([]byte, 0, len(content))
	for _, document := range splitDocuments(content) {
		redacted = append(redacted, redactDocument(document, purged)...)
	}
	return redacted
}

// ReadableEvents returns the events of a change file that can be read one by one, even if the whole file cannot.
func ReadableEvents(content []byte) []Event {
	var events []Event
	for _, document := range splitDocuments(content) {
		read, _ := ReadEvents(document) // the header is no event either
		events = append(events, read...)
	}
	return events
}

// These go by lines, and so also work in a document that cannot be read.
var (
	startLine = regexp.MustCompile(`(?m)^---(?:[ \t\r]|$)`)
	taskLine  = regexp.MustCompile(`(?m)^task:[ \t]*["']?(\w+)`)
	baseLine  = regexp.MustCompile(`(?m)^base:[^\r\n]*`)
)

// splitDocuments cuts a YAML stream before each line that starts a document.
func splitDocuments(content []byte) [][]byte {
	var documents [][]byte
	start := 0
	for _, match := range startLine.FindAllIndex(content, -1) {
		documents = append(documents, content[start:match[0]])
		start = match[0]
	}
	return append(documents, content[start:])
}

func redactDocument(document []byte, purged []TaskID) []byte {
	events, err := ReadEvents(document)
	if err != nil || len(events) != 1 {
		if match := taskLine.FindSubmatch(document); match != nil && slices.Contains(purged, TaskID(match[1])) {
			return nil
		}
		return document
	}
	e := &events[0]
	if e.ShowsPurge() {
		return document
	}
	if slices.Contains(purged, e.Task) {
		return AppendEvents(nil, e.Redacted())
	}
	// A task that is stacked on a purged one names its branch.
	if i := slices.IndexFunc(purged, e.Base.NamedAfter); i >= 0 {
		return baseLine.ReplaceAllLiteral(document, []byte("base: "+PurgedBranch(purged[i])))
	}
	return document
}
