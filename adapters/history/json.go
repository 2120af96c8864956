package history

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strings"
)

// parse reports whether data is JSON.
// A field of an unexpected type stays empty, since each kind of line has its own shape.
func parse[T any](data []byte, into *T) bool {
	err := json.Unmarshal(data, into)
	_, mismatch := errors.AsType[*json.UnmarshalTypeError](err)
	return err == nil || mismatch
}

// content is text as model APIs write it: a string, or a list of parts of which some have text.
type content []byte

func (c *content) UnmarshalJSON(data []byte) error {
	*c = bytes.Clone(data)
	return nil
}

// partsOf is for content whose parts hold more than text. A string is one part of type "text".
func partsOf[T any](c content) []T {
	if bytes.HasPrefix(c, []byte(`"`)) {
		c = slices.Concat([]byte(`[{"type":"text","text":`), c, []byte(`}]`))
	}
	var parts []T
	parse(c, &parts)
	return parts
}

func (c content) text() string {
	var texts []string
	for _, part := range partsOf[struct{ Text string }](c) {
		if part.Text != "" {
			texts = append(texts, part.Text)
		}
	}
	return strings.Join(texts, "\n")
}

// argumentText writes a call's arguments as "name: value" lines.
// Some CLIs wrap them in a string, which need not hold JSON.
func argumentText(arguments []byte) string {
	var wrapped string
	if json.Unmarshal(arguments, &wrapped) == nil {
		arguments = []byte(wrapped)
	}
	decoder := json.NewDecoder(bytes.NewReader(arguments))
	if opening, _ := decoder.Token(); opening != json.Delim('{') || !json.Valid(arguments) {
		return strings.TrimSpace(string(arguments))
	}
	var lines []string
	for decoder.More() {
		token, _ := decoder.Token() // the object is valid
		name, _ := token.(string)
		var value json.RawMessage
		_ = decoder.Decode(&value)
		text := string(value)
		_ = json.Unmarshal(value, &text) // anything but a string stays as JSON
		lines = append(lines, name+": "+text)
	}
	return strings.Join(lines, "\n")
}

func (c content) or(other content) content {
	if len(c) == 0 {
		return other
	}
	return c
}
