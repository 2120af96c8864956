package layout

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// excerptRunes is how much of a long text a line shows. Risks show a script in full.
const excerptRunes = 120

// keyChange is a key that differs between two values, as kangentic.json would spell them.
// Going by the file's keys means that a new setting is described without further work.
type keyChange struct{ key, before, after string }

func keyChanges[T any](before, after T, except []string) []keyChange {
	var changes []keyChange
	was := keysOf(before)
	is := keysOf(after)
	all := maps.Clone(was)
	maps.Copy(all, is)
	for _, key := range slices.Sorted(maps.Keys(all)) {
		if string(was[key]) == string(is[key]) || slices.Contains(except, key) {
			continue
		}
		old, oldIsText := textOf(was[key])
		next, nextIsText := textOf(is[key])
		if oldIsText && nextIsText {
			old, next = fromFirstDifference(old, next)
		}
		changes = append(changes, keyChange{key: key, before: spell(old, oldIsText), after: spell(next, nextIsText)})
	}
	return changes
}

func changedKeys[T any](before, after T, except ...string) []string {
	var lines []string
	for _, change := range keyChanges(before, after, except) {
		switch {
		case change.before == "":
			lines = append(lines, fmt.Sprintf("set %s to %s", change.key, change.after))
		case change.after == "":
			lines = append(lines, fmt.Sprintf("unset %s (was %s)", change.key, change.before))
		default:
			lines = append(lines, fmt.Sprintf("change %s from %s to %s", change.key, change.before, change.after))
		}
	}
	return lines
}

// settings lists what a new value sets differently from the defaults.
func settings[T any](defaults, value T, except ...string) []string {
	var set []string
	for _, change := range keyChanges(defaults, value, except) {
		if change.after != "" {
			set = append(set, change.key+" "+change.after)
		}
	}
	return set
}

func with(settings []string) string {
	if len(settings) == 0 {
		return ""
	}
	return ", with " + strings.Join(settings, ", ")
}

func keysOf[T any](value T) map[string]json.RawMessage {
	var keys map[string]json.RawMessage
	// Layout types always marshal, to an object or to null.
	data, _ := json.Marshal(value)
	_ = json.Unmarshal(data, &keys)
	if keys == nil {
		return map[string]json.RawMessage{}
	}
	return keys
}

func textOf(value json.RawMessage) (text string, isText bool) {
	if len(value) > 0 && value[0] == '"' && json.Unmarshal(value, &text) == nil {
		return text, true
	}
	return string(value), false
}

func spell(value string, isText bool) string {
	switch {
	case isText:
		return quote(value)
	case value == "null":
		return "the default"
	}
	return value
}

// fromFirstDifference drops a long shared start, which would make two excerpts look the same.
func fromFirstDifference(before, after string) (string, string) {
	const context = 30
	was := []rune(before)
	is := []rune(after)
	shared := 0
	for shared < min(len(was), len(is)) && was[shared] == is[shared] {
		shared++
	}
	if shared <= context || max(len(was), len(is)) <= excerptRunes {
		return before, after
	}
	return "…" + string(was[shared-context:]), "…" + string(is[shared-context:])
}

func quote(text string) string {
	if short := fmt.Sprintf("%.*s", excerptRunes, text); short != text {
		text = short + "…"
	}
	return strconv.Quote(text)
}

func quoteEach[T any](items []T, text func(T) string, separator string) string {
	quoted := make([]string, len(items))
	for i, item := range items {
		quoted[i] = quote(text(item))
	}
	return strings.Join(quoted, separator)
}

func prefixed(prefix string, lines []string) []string {
	for i, line := range lines {
		lines[i] = prefix + line
	}
	return lines
}
