package goapi

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Description is what an API promises, as text by key. In a file, each entry is a line of "KEY: TEXT":
//
//	hooks.Port: type @hooks.Port
//	@hooks.Port: struct
//	@hooks.Port comparable: yes
//	@hooks.Port.InUse: field bool `json:"inUse"`
//
// A word that starts with @ is a label for one of the module's types. It is made from the place where the type was
// declared when it was first described, and only has to mean the same type on every line.
type Description map[string]string

// Parse reads what String wrote.
func Parse(text string) (Description, error) {
	description := Description{}
	for line := range strings.Lines(text) {
		key, promise, ok := strings.Cut(strings.TrimSuffix(line, "\n"), ": ")
		if !ok {
			return nil, fmt.Errorf("the line %q is not KEY: TEXT", line)
		}
		description[key] = promise
	}
	return description, nil
}

// String has a line for each entry, in the order of the keys.
func (d Description) String() string {
	var text strings.Builder
	for _, key := range slices.Sorted(maps.Keys(d)) {
		fmt.Fprintf(&text, "%s: %s\n", key, d[key])
	}
	return text.String()
}

// Methods returns the sorted names of the methods of the type with that label.
func (d Description) Methods(label string) []string {
	var names []string
	for key, promise := range d {
		name, isMember := strings.CutPrefix(key, label+".")
		if isMember && (strings.HasPrefix(promise, valueMethod) || strings.HasPrefix(promise, pointerMethod)) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}
