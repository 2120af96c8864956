package schema

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
)

// ErrChangeFileTooLarge is the reason for not reading a file over MaxChangeFileBytes.
var ErrChangeFileTooLarge = errors.New("it is over the limit of 64 MiB")

// lineError is a mistake on one line of a change file.
type lineError struct {
	line  int
	cause error
}

func (e *lineError) Error() string { return fmt.Sprintf("line %d: %v", e.line, e.cause) }
func (e *lineError) Unwrap() error { return e.cause }

func errorAtLine(line int, cause string) error {
	return &lineError{line: line, cause: errors.New(cause)}
}

// yamlComplaint is the YAML library's message without the library's name.
func yamlComplaint(err error) string { return strings.TrimPrefix(err.Error(), "yaml: ") }

// yamlSyntaxError takes the line from the library's message, since its syntax errors have no type and no fields.
func yamlSyntaxError(err error) error {
	complaint := yamlComplaint(err)
	var line int
	if _, err := fmt.Sscanf(complaint, "line %d:", &line); err != nil {
		return errors.New(complaint)
	}
	_, cause, _ := strings.Cut(complaint, ": ")
	return errorAtLine(line, cause)
}

// ReadChangeFile returns a change file's events. It reads all of them or none, so that half a command never
// reaches the board. A file of a later format gives an Outdated refusal.
func ReadChangeFile(data []byte) ([]Event, error) {
	if len(data) > MaxChangeFileBytes {
		return nil, ErrChangeFileTooLarge
	}
	if documents, ok := bytes.CutPrefix(data, []byte(changeHeader())); ok {
		if events, ok := readAsWritten(documents); ok {
			return events, nil
		}
	}
	return readEdited(data)
}

func readEdited(data []byte) ([]Event, error) {
	if at := bytes.Index(append([]byte("\n"), data...), []byte("\n<<<<<<<")); at >= 0 {
		line := 1 + bytes.Count(data[:at], []byte("\n"))
		return nil, errorAtLine(line, "it holds git's conflict markers")
	}
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	header, err := nextDocument(decoder)
	if errors.Is(err, io.EOF) {
		return nil, errors.New("it is empty")
	}
	if err != nil {
		return nil, err
	}
	format, _ := strconv.Atoi(lookup(header, "format"))
	switch {
	case format < 1 || lookup(header, "event") != "":
		return nil, errorAtLine(1, "it does not start with a `format: 1` line and a `---` line")
	case format > Format:
		return nil, Outdated.Errorf("", "it has format %d and this build reads up to %d; upgrade kangentic",
			format, Format)
	}
	return readEvents(decoder)
}

// ReadEvents reads documents as AppendEvents writes them.
func ReadEvents(documents []byte) ([]Event, error) {
	if events, ok := readAsWritten(documents); ok {
		return events, nil
	}
	return readEvents(yaml.NewDecoder(bytes.NewReader(documents)))
}

func readEvents(decoder *yaml.Decoder) ([]Event, error) {
	var events []Event
	for {
		document, err := nextDocument(decoder)
		if errors.Is(err, io.EOF) {
			return events, nil
		}
		if err != nil {
			return nil, err
		}
		event, err := readEvent(document)
		if err != nil {
			if event.Kind != "" && !event.Kind.Known() {
				continue // a later release's event need not be about a task
			}
			return nil, &lineError{line: document.Line, cause: err}
		}
		events = append(events, event)
	}
}

// nextDocument returns the next mapping, passing over empty documents.
func nextDocument(decoder *yaml.Decoder) (*yaml.Node, error) {
	for {
		var document yaml.Node
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			return nil, err
		}
		if err != nil {
			return nil, yamlSyntaxError(err)
		}
		if alias := findAlias(&document); alias != nil {
			return nil, errorAtLine(alias.Line, "YAML aliases are not allowed")
		}
		root := document.Content[0]
		switch {
		case root.Kind == yaml.MappingNode:
			return root, nil
		case root.Kind != yaml.ScalarNode || root.Value != "":
			return nil, errorAtLine(root.Line, "expected `key: value` lines")
		}
	}
}

func findAlias(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node
	}
	for _, child := range node.Content {
		if alias := findAlias(child); alias != nil {
			return alias
		}
	}
	return nil
}

func lookup(mapping *yaml.Node, key string) string {
	for i := 0; i < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key {
			return mapping.Content[i+1].Value
		}
	}
	return ""
}

// readEvent takes every value as the text that was written: a title of `null` or `1.0` is that title.
func readEvent(mapping *yaml.Node) (Event, error) {
	e := Event{Kind: EventKind(lookup(mapping, "event"))}
	if e.Kind == "" {
		return e, errors.New("the document has no `event` key")
	}
	fields := e.textFields()
	seen := make(map[string]bool, len(fields))
	for i := 0; i < len(mapping.Content); i += 2 {
		key := mapping.Content[i].Value
		value := mapping.Content[i+1]
		if seen[key] {
			return e, fmt.Errorf("the key %q stands twice; is a `---` line missing?", key)
		}
		seen[key] = true
		if err := e.set(fields[:], key, value); err != nil && e.Kind.Known() {
			return e, err
		}
	}
	return e, e.Check()
}

func (e *Event) set(fields []field, key string, value *yaml.Node) error {
	switch key {
	case "id":
		e.ID = EventID(value.Value)
	case "at":
		at, err := time.Parse(time.RFC3339, value.Value)
		if err != nil {
			return fmt.Errorf("`at` is %q, not a time such as 2026-01-31T09:30:00.000Z", value.Value)
		}
		e.At = at.UTC().Truncate(time.Millisecond)
	case "labels":
		if value.Kind != yaml.SequenceNode {
			return errors.New("`labels` is not a list")
		}
		for _, item := range value.Content {
			if item.Value == "" {
				return errors.New("`labels` holds something that is not a label")
			}
			e.Labels = append(e.Labels, Label(item.Value))
		}
	default:
		for _, f := range fields {
			if f.key != key {
				continue
			}
			*f.value = value.Value
			if value.Kind != yaml.ScalarNode {
				return fmt.Errorf("`%s` is not text", key)
			}
			return nil
		}
	}
	return nil
}
