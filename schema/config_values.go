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

func (v configValue[T]) decode(data json.RawMessage) (value T, ok bool) {
	ok = json.Unmarshal(data, &value) == nil && (v.valid == nil || v.valid(value))
	return value, ok
}

func textValue() configValue[string] { return textAs[string]() }

func textAs[T ~string]() configValue[T] { return configValue[T]{"text", jsonText, nil} }

func agentValue() configValue[AgentName] {
	return configValue[AgentName]{"an agent's name, such as claude", jsonText, isAgentName}
}

func branchValue() configValue[Branch] {
	return configValue[Branch]{"a branch name", jsonText, func(b Branch) bool { return b == "" || b.Valid() }}
}

func choiceValue[T ~string](choices []T) configValue[T] {
	return configValue[T]{
		alternatives(choices),
		func(typed string) json.RawMessage { return jsonText(string(matchChoice(typed, choices))) },
		func(choice T) bool { return slices.Contains(choices, choice) },
	}
}

func choicesValue[T ~string](choices []T) configValue[[]T] {
	return configValue[[]T]{
		"a list of any of " + alternatives(choices) + ", with commas between",
		func(typed string) json.RawMessage { return jsonList(strings.ToLower(typed)) },
		func(chosen []T) bool {
			return !slices.ContainsFunc(chosen, func(choice T) bool { return !slices.Contains(choices, choice) })
		},
	}
}

func countValue() configValue[int] {
	return configValue[int]{
		"a whole number of at least 1",
		func(typed string) json.RawMessage { return json.RawMessage(typed) },
		func(count int) bool { return count >= 1 },
	}
}

func boolValue() configValue[bool] {
	return configValue[bool]{"true or false", func(typed string) json.RawMessage {
		switch strings.ToLower(typed) {
		case "true", "yes", "on", "1":
			return json.RawMessage("true")
		case "false", "no", "off", "0":
			return json.RawMessage("false")
		}
		return nil
	}, nil}
}

func commandValue() configValue[[]string] {
	return configValue[[]string]{
		`a JSON list of a program and its arguments, such as ["prog", "{{prompt}}"]`,
		func(typed string) json.RawMessage { return json.RawMessage(typed) },
		func(command []string) bool { return len(command) > 0 && strings.TrimSpace(command[0]) != "" },
	}
}

func pathsValue() configValue[[]string] {
	return configValue[[]string]{
		`a list of paths inside the repository, relative to its root, such as [".env"]`,
		jsonList,
		func(paths []string) bool {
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
