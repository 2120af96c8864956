package schema

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"kangentic/schema/internal/jsontree"
)

// configValue is a type of value that keys can have.
type configValue[T any] struct {
	expected string                             // completes "must be"
	fromText func(typed string) json.RawMessage // what to store for a command-line argument
	valid    func(T) bool                       // nil allows every T
}

func (v configValue[T]) decode(data json.RawMessage) (T, bool) {
	var value T
	if err := json.Unmarshal(data, &value); err != nil {
		return value, false
	}
	return value, v.valid == nil || v.valid(value)
}

func textValue() configValue[string] { return textAs[string]() }

func textAs[T ~string]() configValue[T] { return configValue[T]{expected: "text", fromText: jsonText} }

func agentValue() configValue[AgentName] {
	return configValue[AgentName]{expected: "an agent's name, such as claude", fromText: jsonText, valid: isAgentName}
}

func branchValue() configValue[Branch] {
	return configValue[Branch]{
		expected: "a branch name",
		fromText: jsonText,
		valid:    func(b Branch) bool { return b == "" || b.Valid() },
	}
}

func choiceValue[T ~string](choices []T) configValue[T] {
	return configValue[T]{
		expected: alternatives(choices),
		fromText: func(typed string) json.RawMessage { return jsonText(string(matchChoice(typed, choices))) },
		valid:    func(choice T) bool { return slices.Contains(choices, choice) },
	}
}

func choicesValue[T ~string](choices []T) configValue[[]T] {
	return configValue[[]T]{
		expected: "a list of any of " + alternatives(choices) + ", with commas between",
		fromText: func(typed string) json.RawMessage { return jsonList(strings.ToLower(typed)) },
		valid: func(chosen []T) bool {
			return !slices.ContainsFunc(chosen, func(choice T) bool { return !slices.Contains(choices, choice) })
		},
	}
}

func countValue() configValue[int] {
	return configValue[int]{
		expected: "a whole number of at least 1",
		fromText: func(typed string) json.RawMessage { return json.RawMessage(typed) },
		valid:    func(count int) bool { return count >= 1 },
	}
}

func boolValue() configValue[bool] {
	return configValue[bool]{expected: "true or false", fromText: jsonBool}
}

func jsonBool(typed string) json.RawMessage {
	switch strings.ToLower(typed) {
	case "true", "yes", "on", "1":
		return json.RawMessage("true")
	case "false", "no", "off", "0":
		return json.RawMessage("false")
	}
	return nil
}

func commandValue() configValue[[]string] {
	return configValue[[]string]{
		expected: `a JSON list of a program and its arguments, such as ["prog", "{{prompt}}"]`,
		fromText: func(typed string) json.RawMessage { return json.RawMessage(typed) },
		valid:    func(command []string) bool { return len(command) > 0 && strings.TrimSpace(command[0]) != "" },
	}
}

func pathsValue() configValue[[]string] {
	return configValue[[]string]{
		expected: `a list of paths inside the repository, relative to its root, such as [".env"]`,
		fromText: jsonList,
		valid: func(paths []string) bool {
			return !slices.ContainsFunc(paths, func(path string) bool { return !filepath.IsLocal(path) })
		},
	}
}

func jsonText(typed string) json.RawMessage {
	return (&jsontree.Node{Kind: jsontree.String, Text: typed}).JSON()
}

// jsonList takes a JSON list as it is, and anything else as words between commas.
func jsonList(typed string) json.RawMessage {
	if strings.HasPrefix(strings.TrimSpace(typed), "[") {
		return json.RawMessage(typed)
	}
	list := jsontree.Node{Kind: jsontree.Array}
	for path := range strings.SplitSeq(typed, ",") {
		path = strings.TrimSpace(path)
		if path != "" {
			list.Items = append(list.Items, &jsontree.Node{Kind: jsontree.String, Text: path})
		}
	}
	return list.JSON()
}

func isAgentName(name AgentName) bool {
	return name != "" && !strings.ContainsFunc(string(name), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsNumber(r) && !strings.ContainsRune("-_.", r)
	})
}
