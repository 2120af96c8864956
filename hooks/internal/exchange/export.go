package exchange

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

	"kangentic/gitboard"
	"kangentic/schema"
)

// Export is a whole board, to be written once its lock is given up.
type Export struct {
	name     string
	sections []section
	byID     map[schema.TaskID]*entry
	// content returns an attachment's, or nil if it is not at hand. Only one task's are held at a time.
	content func(schema.PortableAttachment) ([]byte, error)
}

// section is a column, the backlog or the workflows.
type section struct {
	name    string
	entries []*entry
	// always is true of a column that is shown even while it is empty.
	always bool
}

type entry struct {
	schema.PortableTask
	order   schema.Order
	shortID string
}

// NewExport takes all but the deleted tasks, in the board's order.
func NewExport(b *gitboard.Board, name string, content func(schema.PortableAttachment) ([]byte, error)) *Export {
	e := &Export{name: name, byID: map[schema.TaskID]*entry{}, content: content}
	var all [][]gitboard.Card
	for _, column := range append(slices.Clip(b.Columns), gitboard.Backlog()) {
		always := column != gitboard.Backlog() && (!column.Archived || column.Role != "")
		e.sections = append(e.sections, section{name: column.Name, always: always})
		all = append(all, b.In(column))
	}
	e.sections = append(e.sections, section{name: "Workflows"})
	all = append(all, b.Workflows())
	cards := slices.Concat(all...)
	after := b.After(cards...)
	shortID := b.ShortIDs(len(cards))
	for i := range e.sections {
		for _, card := range all[i] {
			e.byID[card.ID] = &entry{b.Portable(b.Task(card.ID), after[card.ID]), card.Order, shortID(card.ID)}
			e.sections[i].entries = append(e.sections[i].entries, e.byID[card.ID])
		}
	}
	return e
}

func (e *Export) entries() (entries []*entry) {
	for _, section := range e.sections {
		entries = append(entries, section.entries...)
	}
	return entries
}

// WriteJSON writes a task a line, and with asArray puts them in one.
func (e *Export) WriteJSON(w io.Writer, asArray bool) (err error) {
	entries := e.entries()
	opening := ""
	separator := ""
	closing := ""
	if asArray {
		opening = "[\n"
		separator = ","
		closing = "]\n"
	}
	fmt.Fprint(w, opening)
	for i, entry := range entries {
		task := entry.PortableTask
		task.Attachments = slices.Clone(task.Attachments)
		for at, attachment := range task.Attachments {
			if task.Attachments[at].Content, err = e.content(attachment); err != nil {
				return err
			}
		}
		if i == len(entries)-1 {
			separator = ""
		}
		line, err := jsonLine(task, false)
		if err == nil {
			_, err = io.WriteString(w, line+separator+"\n")
		}
		if err != nil {
			return err
		}
	}
	_, err = io.WriteString(w, closing)
	return err
}

// jsonLine also escapes DEL and the C1 controls, which JSON lets through and terminals act on.
func jsonLine(value any, inHTML bool) (string, error) {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(inHTML)
	err := encoder.Encode(value)
	var line strings.Builder
	line.Grow(encoded.Len())
	for _, r := range strings.TrimSuffix(encoded.String(), "\n") {
		if r >= 0x7f && unicode.IsControl(r) {
			fmt.Fprintf(&line, `\u%04x`, r)
		} else {
			line.WriteRune(r)
		}
	}
	return line.String(), err
}
