package jsontree

import (
	"bytes"
	"cmp"
	"strings"
)

// Document writes a tree back over the text that it was parsed from. What is
// still in the tree keeps its bytes, and what is new looks like its neighbours.
// To change a string, number or boolean, replace its node.
type Document struct {
	root    *Node
	text    string
	written map[*Node]spacing // has every node of the text

	newline, indent, colon string
}

// spacing is the text of an object or list, less its values.
type spacing struct {
	open, close string // just inside the brackets
	slots       []slot
}

type slot struct {
	key       string
	value     *Node
	separator string // the comma before it, with its white space; the first has none
	label     string // the key as written, up to the value
}

// style is how a new object or list is laid out.
type style struct {
	lines   bool   // a line for each value
	padding string // otherwise, what stands inside an object's braces
}

// NewDocument remembers how root stands in data. Call it before changing the tree.
func NewDocument(data []byte, root *Node) *Document {
	d := &Document{
		root: root, text: string(data), written: map[*Node]spacing{},
		newline: "\n", indent: "  ", colon: ": ",
	}
	d.remember(root)
	if first, _, found := strings.Cut(d.text, "\n"); found && strings.HasSuffix(first, "\r") {
		d.newline = "\r\n"
	}
	for line := range strings.Lines(d.text[root.Start:root.End]) {
		if indent := indentOf(line); indent != "" && strings.TrimSpace(line) != "" {
			d.indent = indent
			break
		}
	}
	if slots := d.written[root].slots; len(slots) > 0 && strings.HasSuffix(slots[0].label, ":") {
		d.colon = ":"
	}
	return d
}

func indentOf(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }

func (d *Document) remember(n *Node) {
	var s spacing
	end := n.Start + 1
	for i, child := range n.Children() {
		place := slot{value: child, separator: d.text[end:child.Start]}
		if n.Kind == Object {
			quote := strings.IndexByte(place.separator, '"')
			place.key = n.Members[i].Key
			place.label = place.separator[quote:]
			place.separator = place.separator[:quote]
		}
		if i == 0 {
			s.open = place.separator
			place.separator = ""
		}
		s.slots = append(s.slots, place)
		end = child.End
		d.remember(child)
	}
	if len(s.slots) > 0 {
		s.close = d.text[end : n.End-1]
	}
	d.written[n] = s
}

// Bytes returns the file as the tree now has it.
func (d *Document) Bytes() []byte {
	out := d.write([]byte(d.text[:d.root.Start]), d.root, style{lines: true})
	return append(out, d.text[d.root.End:]...)
}

func (d *Document) write(out []byte, n *Node, like style) []byte {
	s, old := d.written[n]
	children := n.Children()
	switch {
	case len(children) == 0 && len(s.slots) == 0 && old:
		return append(out, d.text[n.Start:n.End]...)
	case len(children) == 0:
		return n.appendTo(out)
	case len(s.slots) == 0:
		s = d.space(n, like, out)
	}
	brackets := "[]"
	like = d.styleOf(n, like)
	if n.Kind == Object {
		brackets = "{}"
	}
	out = append(out, brackets[0])
	out = append(out, s.open...)
	separator := d.separator(s)
	for i, place := range s.fit(n) {
		if i > 0 {
			out = append(out, cmp.Or(place.separator, separator)...)
		}
		if n.Kind == Object {
			out = append(out, place.label...)
			if place.label == "" {
				out = appendQuoted(out, n.Members[i].Key)
				out = append(out, d.colon...)
			}
		} else if len(s.slots) > 0 {
			// A new item looks like the one that stood in its place, or the last one.
			neighbour := s.slots[min(i, len(s.slots)-1)].value
			like = d.styleOf(cmp.Or(place.value, neighbour), like)
		}
		out = d.write(out, children[i], like)
	}
	out = append(out, s.close...)
	return append(out, brackets[1])
}

// fit returns the slot that each of n's values had, or an empty one.
func (s spacing) fit(n *Node) []slot {
	byValue := map[*Node]slot{}
	byKey := map[string]slot{}
	for _, place := range s.slots {
		byValue[place.value] = place
		byKey[place.key] = place
	}
	var slots []slot
	for _, item := range n.Items {
		slots = append(slots, byValue[item])
	}
	for _, member := range n.Members {
		slots = append(slots, cmp.Or(byValue[member.Value], byKey[member.Key]))
	}
	return slots
}

// space lays out a new object or list that starts at the end of out.
func (d *Document) space(n *Node, like style, out []byte) spacing {
	switch {
	case like.lines:
		lastLine := out[bytes.LastIndexByte(out, '\n')+1:]
		line := d.newline + indentOf(string(lastLine))
		return spacing{open: line + d.indent, close: line}
	case n.Kind == Object:
		return spacing{open: like.padding, close: like.padding}
	}
	return spacing{}
}

// separator is what goes before a value that had nothing before it.
func (d *Document) separator(s spacing) string {
	switch {
	case len(s.slots) > 1:
		return s.slots[1].separator
	case strings.Contains(s.open, "\n"):
		return "," + s.open
	}
	return "," + strings.TrimPrefix(d.colon, ":") // a file with a space after its colons has one after its commas
}

// styleOf returns the style that n was written in, as far as it shows one.
func (d *Document) styleOf(n *Node, like style) style {
	if s := d.written[n]; len(s.slots) > 0 {
		like.lines = strings.Contains(s.open, "\n")
		if !like.lines && n.Kind == Object {
			like.padding = s.open
		}
	}
	return like
}
