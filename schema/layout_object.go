package schema

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"kangentic/schema/internal/jsontree"
)

// layoutObject reads one JSON object forgivingly: a value that it cannot use
// costs a warning, never the file.
type layoutObject struct {
	node     *jsontree.Node
	subject  string // starts each warning, such as `column "Testing"`
	warnings *[]layoutWarning
	known    []string // the keys asked for so far
}

// child returns a reader for an object inside this one.
func (o *layoutObject) child(node *jsontree.Node, subject string) *layoutObject {
	if o.subject != "" {
		subject = o.subject + ", " + subject
	}
	return &layoutObject{node: node, subject: subject, warnings: o.warnings}
}

func (o *layoutObject) warn(at *jsontree.Node, format string, args ...any) {
	o.addWarning(at, SeverityWarning, "", fmt.Sprintf(format, args...))
}

// warnOfMistake is warn for something that also fails a check.
func (o *layoutObject) warnOfMistake(at *jsontree.Node, format string, args ...any) {
	o.addWarning(at, SeverityError, "", fmt.Sprintf(format, args...))
}

// warnOfKey blames the value of a key, which the object must have.
func (o *layoutObject) warnOfKey(key string, severity Severity, format string, args ...any) {
	o.addWarning(o.node.Get(key), severity, key, fmt.Sprintf(format, args...))
}

func (o *layoutObject) addWarning(at *jsontree.Node, severity Severity, key, message string) {
	if o.subject != "" {
		message = o.subject + ": " + message
	}
	*o.warnings = append(*o.warnings, layoutWarning{
		Warning:  Warning{File: at.File, Line: at.Line, Message: message},
		severity: severity,
		key:      key,
	})
}

func (o *layoutObject) get(key string) *jsontree.Node {
	o.known = append(o.known, key)
	return o.node.Get(key)
}

// typed is get for a value that is ignored unless it is of the given kind.
func (o *layoutObject) typed(key string, kind jsontree.Kind, expected string) *jsontree.Node {
	value := o.get(key)
	if value == nil || value.Kind == kind {
		return value
	}
	severity := SeverityWarning
	if kind == jsontree.String {
		severity = SeverityError
	}
	o.warnOfKey(key, severity, "%s is not %s; ignored", key, expected)
	return nil
}

func (o *layoutObject) text(key string) string {
	if value := o.typed(key, jsontree.String, "text"); value != nil {
		return value.Text
	}
	return ""
}

func (o *layoutObject) list(key string) []*jsontree.Node {
	if value := o.typed(key, jsontree.Array, "a list"); value != nil {
		return value.Items
	}
	return nil
}

// flag reads anything but a boolean as false, whatever the default is, so that
// "false" in quotes never starts an agent or a script.
func (o *layoutObject) flag(key string, absent bool) bool {
	value := o.get(key)
	if value == nil {
		return absent
	}
	if value.Kind != jsontree.Bool {
		o.warnOfKey(key, SeverityWarning, "%s is not true or false; read as false", key)
		return false
	}
	return value.Text == "true"
}

// count reads a whole number from 1 to most, and returns 0 when there is none.
// otherwise says, for a warning, what 0 stands for.
func (o *layoutObject) count(key string, most int, otherwise string) int {
	value := o.typed(key, jsontree.Number, "a number")
	if value == nil {
		return 0
	}
	written := numberOf(value)
	if written < 1 {
		o.warnOfKey(key, SeverityWarning, "%s is below 1; read as %s", key, otherwise)
		return 0
	}
	count := int(min(written, float64(most)))
	if float64(count) != written {
		o.warnOfKey(key, SeverityWarning, "%s is rounded down to %d", key, count)
	}
	return count
}

func (o *layoutObject) limit(key string) int { return o.count(key, math.MaxInt32, "no limit") }

func numberOf(node *jsontree.Node) float64 {
	number, _ := strconv.ParseFloat(node.Text, 64) // out of range gives an infinity, which callers cap
	return number
}

func (o *layoutObject) branch(key string) Branch {
	branch := Branch(strings.TrimSpace(o.text(key)))
	if branch != "" && !branch.Valid() {
		o.warnOfKey(key, SeverityError, "%s %q is not a branch name; ignored", key, branch)
		return ""
	}
	return branch
}

// readChoice returns the choice that key names, ignoring case, or "" if it names none.
func readChoice[T ~string](o *layoutObject, key string, choices ...T) T {
	written := strings.TrimSpace(o.text(key))
	choice := matchChoice(written, choices)
	if choice == "" && written != "" {
		o.warnOfKey(key, SeverityWarning, "%s %q is not %s; ignored", key, written, alternatives(choices))
	}
	return choice
}

func matchChoice[T ~string](written string, choices []T) T {
	for _, choice := range choices {
		if strings.EqualFold(written, string(choice)) {
			return choice
		}
	}
	return ""
}

// checkKeys warns of repeated and misspelt keys, once every known key has been
// asked for. Other unknown keys may be a newer version's, and pass in silence.
func (o *layoutObject) checkKeys() {
	seen := make(map[string]bool, len(o.node.Members))
	for _, member := range o.node.Members {
		if seen[member.Key] {
			o.warn(member.Value, "%q is written twice; the last one counts", member.Key)
		}
		seen[member.Key] = true
		if slices.Contains(o.known, member.Key) {
			continue
		}
		for _, key := range o.known {
			if len(key) > len("id") && typos(strings.ToLower(member.Key), strings.ToLower(key), 1) <= 1 {
				o.warn(member.Value, "%q is ignored; did you mean %q?", member.Key, key)
				break
			}
		}
	}
}

// nameSet hands out names that are unique, ignoring case.
type nameSet map[string]int

// claim returns name, or if that is taken the first free one of "name (2)", "name (3)" and so on.
func (s nameSet) claim(name string) string {
	key := nameKey(name)
	unique := name
	for s[nameKey(unique)] > 0 {
		s[key]++
		unique = fmt.Sprintf("%s (%d)", name, s[key])
	}
	s[nameKey(unique)] = 1
	return unique
}
