package schema

import (
	"fmt"

	"kangentic/schema/internal/jsontree"
)

// SetConfig returns the file's new content, with key set to a value as typed on
// a command line. Every other key stays, known or not.
func SetConfig(file ConfigFile, key, value string) ([]byte, error) {
	known, entry, err := findConfigKey(key)
	if err != nil {
		return nil, err
	}
	if known.hasEntries && !isAgentName(entry) {
		return nil, fmt.Errorf("%s is set for one agent at a time; "+
			"use %s.NAME, with a name of letters, digits, dots, - and _", known.name, known.name)
	}
	node, syntax := jsontree.Parse(file.Name, known.fromText(value), maxLayoutDepth)
	if syntax != nil || !known.store(new(Config), entry, node.JSON()) {
		return nil, fmt.Errorf("%s must be %s, not %q", known.fullName(entry), known.expected, value)
	}
	return editConfig(file, known.path(entry), node)
}

// UnsetConfig returns the file's new content, without key. A key that is not set is no error.
func UnsetConfig(file ConfigFile, key string) ([]byte, error) {
	known, entry, err := findConfigKey(key)
	if err != nil {
		return nil, err
	}
	return editConfig(file, known.path(entry), nil)
}

// editConfig does not check the other keys, so that wrong values can be mended one by one.
func editConfig(file ConfigFile, path []string, value *jsontree.Node) ([]byte, error) {
	root, err := parseConfigFile(file)
	if err != nil {
		return nil, err
	}
	if err := replaceConfigValue(root, path, 0, value); err != nil {
		return nil, err
	}
	return jsontree.MarshalFile(root.JSON())
}

// replaceConfigValue sets path[depth:] below section. A nil value removes it,
// along with the sections that this leaves empty.
func replaceConfigValue(section *jsontree.Node, path []string, depth int, value *jsontree.Node) error {
	key := path[depth]
	if depth < len(path)-1 {
		inner := section.Get(key)
		if inner == nil {
			inner = &jsontree.Node{Kind: jsontree.Object}
		}
		if inner.Kind != jsontree.Object {
			return notASection(inner, path[:depth+1])
		}
		if err := replaceConfigValue(inner, path, depth+1, value); err != nil {
			return err
		}
		if len(inner.Members) > 0 {
			value = inner
		}
	}
	if value == nil {
		section.Delete(key)
	} else {
		section.Set(key, value)
	}
	return nil
}
