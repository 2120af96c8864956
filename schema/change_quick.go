package schema

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
	"time"
)

// readAsWritten reads documents that are, byte for byte, what AppendEvents writes, several times faster than the YAML library.
// It guesses loosely and proves the guess by writing the events again, so whatever was edited or is from another release gets false.
func readAsWritten(documents []byte) (events []Event, ok bool) {
	rest := unread(documents)
	events = make([]Event, 0, min(bytes.Count(documents, []byte("\nid: ")), 1<<12))
	var written []byte
	for rest != "" {
		start := len(documents) - len(rest)
		if _, ok := rest.take("---"); !ok {
			return nil, false
		}
		events = append(events, Event{})
		e := &events[len(events)-1]
		for _, f := range e.textFields() {
			*f.value = rest.text(f.key)
			if f.key == "priority" {
				e.Labels = rest.labels()
			}
		}
		e.At, _ = time.Parse(timeFormat, rest.text("at"))
		e.ID = EventID(rest.text("id"))
		written = AppendEvents(written[:0], events[len(events)-1:])
		if !bytes.Equal(written, documents[start:len(documents)-len(rest)]) || e.Kind == "" || e.Check() != nil || slices.Contains(e.Labels, "") {
			return nil, false
		}
	}
	return events, true
}

// unread is text that is read from its start.
type unread string

// take returns the rest of the next line, if that starts with the prefix.
func (l *unread) take(prefix string) (string, bool) {
	after, ok := strings.CutPrefix(string(*l), prefix)
	if !ok {
		return "", false
	}
	value, rest, _ := strings.Cut(after, "\n")
	*l = unread(rest)
	return value, true
}

// text returns the value of a key, if that comes next.
func (l *unread) text(key string) string {
	if after, ok := strings.CutPrefix(string(*l), key); !ok || !strings.HasPrefix(after, ": ") {
		return ""
	}
	*l = (*l)[len(key):]
	value, _ := l.take(": ")
	if value != "|" && value != "|-" {
		return unquoted(value)
	}
	var block strings.Builder
	for strings.HasPrefix(string(*l), "  ") || strings.HasPrefix(string(*l), "\n") {
		line, _ := l.take("")
		block.WriteString(strings.TrimPrefix(line, "  ") + "\n")
	}
	if value == "|-" {
		return strings.TrimSuffix(block.String(), "\n")
	}
	return block.String()
}

func (l *unread) labels() (labels []Label) {
	if _, ok := l.take("labels:"); !ok {
		return nil
	}
	for label, ok := l.take("  - "); ok; label, ok = l.take("  - ") {
		labels = append(labels, Label(unquoted(label)))
	}
	return labels
}

func unquoted(value string) string {
	if strings.HasPrefix(value, `"`) {
		value, _ = strconv.Unquote(value) // an empty value fails the proof
	}
	return value
}
