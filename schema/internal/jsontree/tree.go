// Package jsontree reads JSON that people edit by hand into a tree that
// remembers the order of keys and where each value stands, and writes the tree
// back without disturbing what did not change.
package jsontree

import (
	"bytes"
	"encoding/json"
	"slices"
)

// Kind is the JSON type of a value.
type Kind int

// The JSON types.
const (
	Null Kind = iota
	Bool
	Number
	String
	Array
	Object
)

// Node is one JSON value.
type Node struct {
	Kind    Kind
	Text    string // a string's content, or a number or boolean as written
	Items   []*Node
	Members []Member

	// A node knows its file so that trees merged from several files can still
	// say where a value came from.
	File       string
	Line       int
	Start, End int // byte offsets in the file
}

// Member is one key of an object and its value.
type Member struct {
	Key   string
	Value *Node
}

// Is reports whether n exists and is of the given kind.
func (n *Node) Is(kind Kind) bool { return n != nil && n.Kind == kind }

// Has reports whether n is an object that holds key, even as null.
func (n *Node) Has(key string) bool { return n.index(key) >= 0 }

// Get returns the value of key, or nil if it is absent or null, or if n is no
// object. Of a repeated key the last counts, as in JavaScript.
func (n *Node) Get(key string) *Node {
	i := n.index(key)
	if i < 0 || n.Members[i].Value.Kind == Null {
		return nil
	}
	return n.Members[i].Value
}

// TextOf returns the value of key if it is a string, and "" otherwise.
func (n *Node) TextOf(key string) string {
	if value := n.Get(key); value.Is(String) {
		return value.Text
	}
	return ""
}

// Set gives key a value, in place if the object already has it.
func (n *Node) Set(key string, value *Node) {
	if i := n.index(key); i >= 0 {
		n.Members[i].Value = value
		return
	}
	n.Members = append(n.Members, Member{key, value})
}

// Delete removes keys from an object.
func (n *Node) Delete(keys ...string) {
	n.Members = slices.DeleteFunc(n.Members, func(m Member) bool { return slices.Contains(keys, m.Key) })
}

// Clone returns a copy of n whose keys can be set and deleted without changing n.
func (n *Node) Clone() *Node {
	clone := *n
	clone.Members = slices.Clone(n.Members)
	return &clone
}

func (n *Node) index(key string) int {
	if n != nil {
		for i, member := range slices.Backward(n.Members) {
			if member.Key == key {
				return i
			}
		}
	}
	return -1
}

// JSON returns the value without white space, with its keys in their order.
func (n *Node) JSON() json.RawMessage { return n.appendTo(nil) }

func (n *Node) appendTo(out []byte) []byte {
	switch n.Kind {
	case Null:
		return append(out, "null"...)
	case String:
		return appendQuoted(out, n.Text)
	case Array:
		out = append(out, '[')
		for i, item := range n.Items {
			if i > 0 {
				out = append(out, ',')
			}
			out = item.appendTo(out)
		}
		return append(out, ']')
	case Object:
		out = append(out, '{')
		for i, member := range n.Members {
			if i > 0 {
				out = append(out, ',')
			}
			out = appendQuoted(out, member.Key)
			out = append(out, ':')
			out = member.Value.appendTo(out)
		}
		return append(out, '}')
	}
	return append(out, n.Text...)
}

func appendQuoted(out []byte, text string) []byte {
	quoted, _ := Marshal(text) // every string has an encoding
	return append(out, quoted...)
}

// Marshal is json.Marshal without the escapes for HTML, which make a script's && unreadable.
func Marshal(value any) ([]byte, error) {
	data, err := encode(value, "")
	return bytes.TrimSuffix(data, []byte("\n")), err
}

// MarshalFile is Marshal for a whole file: indented by two spaces, with a final newline.
func MarshalFile(value any) ([]byte, error) { return encode(value, "  ") }

func encode(value any, indent string) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	err := encoder.Encode(value)
	return out.Bytes(), err
}
