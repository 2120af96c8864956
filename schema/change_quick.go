package schema

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
	"time"
)

// readAsWritten reads documents that are, byte for byte, what AppendEvents writes. It is several times faster than
// the YAML library, and no full parser: it writes each event again, and reports false unless the bytes are the same.
// So a file that was edited, or comes from another release, is left to the library.
func readAsWritten(documents []byte) ([]Event, bool) {
	const mostReserved = 1 << 12
	rest := unread(documents)
	events := make([]Event, 0, min(bytes.Count(documents, []byte("\nid: ")), mostReserved))
	var written []byte
	for rest != "" {
		start := len(documents) - len(rest)
		if _, ok := rest.take("---"); !ok {
			return nil, false
		}
		events = append(events, Event{})
		e := &events[len(events)-1]
		rest.readEvent(e)
		end := len(documents) - len(rest)

		written = AppendEvents(written[:0], events[len(events)-1:])
		if !bytes.Equal(written, documents[start:end]) {
			return nil, false
		}
		if e.Kind == "" || e.Check() != nil || slices.Contains(e.Labels, "") {
			return nil, false
		}
	}
	return events, true
}

// unread is text that is read from its start.
type unread string

// readEvent expects the keys in the order in which AppendEvents writes them.
func (l *unread) readEvent(e *Event) {
	for _, f := range e.textFields() {
		*f.value = l.text(f.key)
		if f.key == keyBeforeLabels {
			e.Labels = l.labels()
		}
	}
	e.At, _ = time.Parse(timeFormat, l.text("at")) // the zero time is written differently
	e.ID = EventID(l.text("id"))
}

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

func (l *unread) labels() []Label {
	if _, ok := l.take("labels:"); !ok {
		return nil
	}
	var labels []Label
	for {
		label, ok := l.take("  - ")
		if !ok {
			return labels
		}
		labels = append(labels, Label(unquoted(label)))
	}
}

func unquoted(value string) string {
	if strings.HasPrefix(value, `"`) {
		value, _ = strconv.Unquote(value) // the empty value of a failure is written differently
	}
	return value
}
