package schema

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"go.yaml.in/yaml/v3"

	"kangentic/schema/internal/jsontree"
)

// ChangeFile checks the content of a change file.
func (v *Validator) ChangeFile(path ChangePath, data []byte) []Finding {
	var refusal Finding
	if _, err := ReadChangeFile(data); err != nil {
		refusal = unreadableFinding(path, err)
		if refusal.Line <= 1 { // this is no change file that the schema describes
			return []Finding{refusal}
		}
	}
	var findings []Finding
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	for {
		mapping, err := nextDocument(decoder)
		if err != nil { // the end, or what the reader has refused
			break
		}
		document := changeTree(string(path), mapping)
		kind := document.Get("event")
		if kind.Is(jsontree.String) && kind.Text != "" && !EventKind(kind.Text).Known() {
			findings = append(findings, Finding{
				Severity: SeverityWarning,
				File:     kind.File,
				Line:     kind.Line,
				Cause:    fmt.Sprintf("this version does not know the event %q, and skips it", kind.Text),
			})
		}
		isRefused := mapping.Line == refusal.Line
		if isRefused && !kind.Is(jsontree.String) {
			continue
		}
		broken := v.change.check(document)
		// The schema's findings are better: the reader names only the line where the event starts.
		if isRefused && slices.ContainsFunc(broken, func(f Finding) bool { return f.Severity == SeverityError }) {
			refusal = Finding{}
		}
		findings = append(findings, broken...)
	}
	if refusal.Cause != "" {
		findings = append(findings, refusal)
	}
	return sortFindings(findings)
}

func unreadableFinding(path ChangePath, err error) Finding {
	finding := Finding{Severity: SeverityError, File: string(path), Cause: err.Error()}
	if located, ok := errors.AsType[*lineError](err); ok {
		finding.Line = located.line
		finding.Cause = located.cause.Error()
	}
	return finding
}

// changeTree sees a document as the reader does: every value is text, but for the format.
func changeTree(file string, node *yaml.Node) *jsontree.Node {
	tree := &jsontree.Node{Kind: jsontree.String, Text: node.Value, File: file, Line: node.Line}
	switch node.Kind {
	case yaml.SequenceNode:
		tree.Kind = jsontree.Array
		for _, item := range node.Content {
			tree.Items = append(tree.Items, changeTree(file, item))
		}
	case yaml.MappingNode:
		tree.Kind = jsontree.Object
		for pair := range slices.Chunk(node.Content, 2) {
			key := pair[0].Value
			value := changeTree(file, pair[1])
			if _, err := strconv.Atoi(value.Text); key == "format" && err == nil {
				value.Kind = jsontree.Number
			}
			tree.Members = append(tree.Members, jsontree.Member{Key: key, Value: value})
		}
	}
	return tree
}
