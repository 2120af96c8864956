package schema

import (
	"encoding/json"
	"net/url"
	"strings"
	"unicode"
)

// Variable is the name inside a template's {{ }}.
type Variable string

// EnvName is the variable's name in a script's environment: taskId is KANGENTIC_TASK_ID.
func (v Variable) EnvName() string {
	name := []rune("KANGENTIC_")
	for _, r := range v {
		if unicode.IsUpper(r) {
			name = append(name, '_')
		}
		name = append(name, unicode.ToUpper(r))
	}
	return string(name)
}

// Variables are the values of a template. Expansion takes one pass, so a value
// that holds {{ }} stays as it is, and so does a name that is not here.
type Variables map[Variable]string

func (v Variables) expand(template string, replace func(Variable) string) string {
	var out strings.Builder
	for {
		before, rest, closed := strings.Cut(template, "}}")
		if !closed {
			return out.String() + template
		}
		open := strings.LastIndex(before, "{{")
		name := Variable(before[min(open+2, len(before)):])
		if _, known := v[name]; known && open >= 0 {
			out.WriteString(before[:open] + replace(name))
		} else {
			out.WriteString(before + "}}")
		}
		template = rest
	}
}

// Text puts the values in as they are.
func (v Variables) Text(template string) string {
	return v.expand(template, func(name Variable) string { return v[name] })
}

// URL percent-encodes each value, so that it stays inside its part of the address.
func (v Variables) URL(template string) string {
	return v.expand(template, func(name Variable) string {
		return strings.ReplaceAll(url.QueryEscape(v[name]), "+", "%20")
	})
}

// JSON escapes each value for the inside of a JSON string.
func (v Variables) JSON(template string) string {
	return v.expand(template, func(name Variable) string {
		quoted, _ := json.Marshal(v[name]) // a string always marshals
		return string(quoted[1 : len(quoted)-1])
	})
}
