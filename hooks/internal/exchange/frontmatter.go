package exchange

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// cutFrontMatter returns a Markdown file's fields, which are nil if it has none, and the text after them.
func cutFrontMatter(text string) (object map[string]any, body string, err error) {
	lines := strings.SplitAfter(text, "\n")
	first := 0
	for first < len(lines)-1 && strings.TrimSpace(lines[first]) == "" {
		first++
	}
	switch strings.TrimSpace(lines[first]) {
	case "---":
	case "+++":
		return nil, "", errors.New("the front matter is TOML; write it as YAML between `---` lines")
	default:
		return nil, text, nil
	}
	for end := first + 1; end < len(lines); end++ {
		if line := strings.TrimRight(lines[end], " \t\n"); line == "---" || line == "..." {
			// The blank lines keep the line numbers in YAML's errors true.
			object, err = parseYAML(strings.Repeat("\n", first+1) + quoteTitle(lines[first+1:end]))
			return object, strings.Join(lines[end+1:], ""), err
		}
	}
	return nil, "", errors.New("the `---` line that ends the front matter is missing")
}

// quoteTitle reads a title as it was typed. YAML would refuse "Fix: the login", and cut "Fix #12" short without a word.
func quoteTitle(lines []string) string {
	var text strings.Builder
	for i, line := range lines {
		key, value, _ := strings.Cut(line, ":")
		value = strings.TrimSpace(value)
		continues := i+1 < len(lines) && strings.HasPrefix(lines[i+1], " ")
		isBare := value != "" && value[0] != '"' && value[0] != '\''
		if strings.EqualFold(key, "title") && isBare && !continues {
			line = key + ": " + strconv.Quote(value) + "\n"
		}
		text.WriteString(line)
	}
	return text.String()
}

func parseYAML(text string) (map[string]any, error) {
	document, err := parseDocument(text)
	if err != nil {
		return nil, fmt.Errorf("the fields are not YAML (%s); put quotes around a value that has punctuation",
			strings.TrimPrefix(err.Error(), "yaml: "))
	}
	if len(document.Content) == 0 {
		return map[string]any{}, nil
	}
	value, err := plainValue(document.Content[0])
	if err != nil {
		return nil, err
	}
	object, isObject := value.(map[string]any)
	if !isObject {
		return nil, errors.New("the front matter must be `key: value` lines")
	}
	return object, nil
}

// parseDocument also takes `assignee: @ada`. YAML does not allow it, but people write it, and so did Backlog.md.
func parseDocument(text string) (*yaml.Node, error) {
	var document yaml.Node
	asWritten := yaml.Unmarshal([]byte(text), &document)
	if asWritten == nil {
		return &document, nil
	}
	handles := regexp.MustCompile(`(?m)(^[\w ]+: +|^ *- +|[\[,] *)(@[\w.-]+(?:, *@[\w.-]+)* *$|@[\w.-]+)`)
	quoted := handles.ReplaceAllString(text, `$1"$2"`)
	if err := yaml.Unmarshal([]byte(quoted), &document); err != nil {
		return nil, asWritten
	}
	return &document, nil
}

// plainValue keeps every scalar as the text that was written, so that the id 1.10 is not 1.1.
func plainValue(node *yaml.Node) (any, error) {
	if node.Kind == yaml.AliasNode {
		return nil, fmt.Errorf("line %d: YAML aliases are not read; write the value out", node.Line)
	}
	// With no space after its #, that is a tag or an issue's number.
	comment := node.LineComment
	isBare := node.Kind == yaml.ScalarNode && node.Style == 0
	if isBare && len(comment) > 1 && comment[1] != ' ' {
		return nil, fmt.Errorf("line %d: YAML takes %q for a comment; put quotes around the value", node.Line, comment)
	}
	items := make([]any, len(node.Content))
	for i, child := range node.Content {
		item, err := plainValue(child)
		if err != nil {
			return nil, err
		}
		items[i] = item
	}
	switch {
	case node.Kind == yaml.SequenceNode:
		return items, nil
	case node.Kind == yaml.MappingNode:
		object := map[string]any{}
		for i := 0; i < len(items); i += 2 {
			key := node.Content[i]
			if _, repeated := object[key.Value]; repeated {
				return nil, fmt.Errorf("line %d: the key %q stands twice; keep one", key.Line, key.Value)
			}
			object[key.Value] = items[i+1]
		}
		return object, nil
	case node.Tag == "!!null":
		return nil, nil
	}
	return node.Value, nil
}
