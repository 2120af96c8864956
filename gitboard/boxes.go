package gitboard

import (
	"bytes"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// Boxes counts the items of a description's task lists.
type Boxes struct {
	Ticked int `json:"ticked"`
	Total  int `json:"total"`
}

// String gives "2/5", or nothing for a description that has no box.
func (b Boxes) String() string {
	if b.Total == 0 {
		return ""
	}
	return strconv.Itoa(b.Ticked) + "/" + strconv.Itoa(b.Total)
}

// countBoxes reads Markdown, so that a box in a code block or a comment is only text.
func countBoxes(markdown string) Boxes {
	if !mayHaveBox(markdown) {
		return Boxes{}
	}
	source := []byte(strings.TrimPrefix(markdown, "\ufeff"))
	blocks := parser.NewParser(parser.WithBlockParsers(parser.DefaultBlockParsers()...))
	var boxes Boxes
	_ = ast.Walk(blocks.Parse(text.NewReader(source)), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if entering && node.Kind() == ast.KindListItem {
			boxes.count(firstLine(node, source))
		}
		return ast.WalkContinue, nil // so the walk cannot fail
	})
	return boxes
}

// mayHaveBox spares most descriptions the parser.
func mayHaveBox(markdown string) bool {
	return strings.Contains(markdown, "[ ]") || strings.Contains(markdown, "[x]") ||
		strings.Contains(markdown, "[X]") || strings.Contains(markdown, "[] ")
}

// firstLine is empty for an item that does not begin with text.
func firstLine(item ast.Node, source []byte) []byte {
	first := item.FirstChild()
	if first == nil || first.IsRaw() || first.Lines().Len() == 0 {
		return nil
	}
	line := first.Lines().At(0)
	return line.Value(source)
}

// count adds the box that an item begins with, if it has one.
func (b *Boxes) count(item []byte) {
	inside, isOpened := bytes.CutPrefix(item, []byte("["))
	mark, rest, isClosed := bytes.Cut(inside, []byte("]"))
	isLink := bytes.HasPrefix(rest, []byte("(")) || bytes.HasPrefix(rest, []byte(":"))
	if !isOpened || !isClosed || isLink {
		return
	}
	switch string(mark) {
	case "x", "X":
		b.Ticked++
		b.Total++
	case " ", "":
		b.Total++
	}
}
