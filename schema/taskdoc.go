package schema

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"go.yaml.in/yaml/v3"
)

// TaskDocument is a task as a person edits it: Markdown, with the other fields in front matter.
type TaskDocument struct {
	Title       string   `yaml:"-"`
	Description string   `yaml:"-"`
	Priority    Priority `yaml:"priority"`
	Assignee    string   `yaml:"assignee"`
	Labels      []Label  `yaml:"labels,flow"`
	After       []string `yaml:"after,flow"`
}

// Markdown returns the document's text.
func (d TaskDocument) Markdown() ([]byte, error) {
	fields, err := yaml.Marshal(d)
	if err != nil {
		return nil, err
	}
	return fmt.Appendf(nil, "---\n%s---\n# %s\n\n%s\n", fields, d.Title, d.Description), nil
}

// ReadTaskDocument reads an edited document over the one that was handed out,
// so a field whose line was removed keeps its value.
func ReadTaskDocument(r io.Reader, d TaskDocument) (TaskDocument, error) {
	data, err := io.ReadAll(TextReader(r))
	if err != nil {
		return d, err
	}
	text := strings.TrimSpace(WithLF(string(data)))
	if first, rest, _ := strings.Cut(text, "\n"); strings.TrimSpace(first) == "---" {
		fields, body, closed := strings.Cut("\n"+rest, "\n---")
		if !closed {
			return d, errors.New("the `---` line that ends the fields is missing")
		}
		if err := d.readFields(fields); err != nil {
			return d, err
		}
		text = strings.TrimSpace(body)
	}
	heading, description, _ := strings.Cut(text, "\n")
	title, isHeading := strings.CutPrefix(heading, "#")
	if !isHeading {
		return d, errors.New("the `# Title` line is missing; it comes first after the fields")
	}
	d.Title = strings.TrimSpace(title)
	d.Description = strings.TrimLeft(description, "\n")
	return d, nil
}

func (d *TaskDocument) readFields(text string) error {
	var fields map[string]yaml.Node
	if err := yaml.NewDecoder(strings.NewReader(text)).Decode(&fields); err != nil && !errors.Is(err, io.EOF) {
		return fmt.Errorf("the fields cannot be read: %s", singleSpaced(yamlComplaint(err)))
	}
	for key, value := range fields {
		var err error
		switch strings.ToLower(key) {
		case "priority":
			d.Priority, err = ParsePriority(strings.Join(listOf[string](value), ", "))
		case "assignee":
			d.Assignee = strings.Join(listOf[string](value), ", ")
		case "labels":
			d.Labels = listOf[Label](value)
		case "after":
			d.After = listOf[string](value)
		default:
			err = fmt.Errorf("unknown field %q; the fields are priority, assignee, labels and after", key)
		}
		if err != nil {
			return fmt.Errorf("line %d: %w", value.Line, err)
		}
	}
	return nil
}

// listOf takes a YAML list, or items with commas between them.
func listOf[T ~string](node yaml.Node) []T {
	var list []T
	for _, item := range node.Content {
		list = append(list, T(item.Value))
	}
	for item := range strings.SplitSeq(node.Value, ",") {
		item = strings.TrimSpace(item)
		if item != "" && node.Tag != "!!null" {
			list = append(list, T(item))
		}
	}
	return list
}
