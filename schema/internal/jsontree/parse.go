package jsontree

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"
)

// SyntaxError says why a file is not JSON, and what to do about it.
type SyntaxError struct {
	Line  int
	Cause string
}

// TrimBOM removes the byte order mark that Windows editors put before UTF-8.
func TrimBOM(data []byte) []byte { return bytes.TrimPrefix(data, []byte("\ufeff")) }

// Blank reports whether data holds nothing but white space.
func Blank(data []byte) bool { return len(bytes.TrimSpace(TrimBOM(data))) == 0 }

// Parse reads one JSON value from the UTF-8 content of the named file.
func Parse(file string, data []byte, maxDepth int) (*Node, *SyntaxError) {
	text := TrimBOM(data)
	if err := diagnose(text); err != nil {
		return nil, err
	}
	p := parser{
		file: file, text: text, skipped: len(data) - len(text), line: 1, maxDepth: maxDepth,
		decoder: json.NewDecoder(bytes.NewReader(text)),
	}
	p.decoder.UseNumber()
	root, err := p.value(1)
	if err != nil {
		return nil, &SyntaxError{p.line, err.Error()}
	}
	return root, nil
}

type parser struct {
	decoder  *json.Decoder
	file     string
	text     []byte
	skipped  int // bytes of the file before text
	offset   int // where the latest value starts
	line     int // and its line
	maxDepth int
}

func (p *parser) value(depth int) (*Node, error) {
	// The decoder stands at the end of the previous token, before any separator.
	start := len(p.text) - len(bytes.TrimLeft(p.text[p.decoder.InputOffset():], " \t\r\n,:"))
	p.line += bytes.Count(p.text[p.offset:start], []byte("\n"))
	p.offset = start
	node := &Node{File: p.file, Line: p.line, Start: p.skipped + start}

	token, err := p.decoder.Token()
	switch token := token.(type) {
	case string:
		node.Kind = String
		node.Text = token
	case json.Number:
		node.Kind = Number
		node.Text = token.String()
	case bool:
		node.Kind = Bool
		node.Text = strconv.FormatBool(token)
	case json.Delim:
		node.Kind = Array
		if token == '{' {
			node.Kind = Object
		}
		err = p.children(node, depth)
	}
	node.End = p.skipped + int(p.decoder.InputOffset())
	return node, err
}

func (p *parser) children(parent *Node, depth int) error {
	if depth > p.maxDepth {
		return fmt.Errorf("values are nested over %d deep; remove the extra brackets", p.maxDepth)
	}
	for p.decoder.More() {
		child, err := p.value(depth + 1)
		if err != nil {
			return err
		}
		if parent.Kind == Array {
			parent.Items = append(parent.Items, child)
			continue
		}
		value, err := p.value(depth + 1)
		if err != nil {
			return err
		}
		parent.Members = append(parent.Members, Member{child.Text, value})
	}
	_, err := p.decoder.Token()
	return err
}
