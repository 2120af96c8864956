package schema

import (
	"cmp"
	_ "embed" // for the schemas
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"kangentic/schema/internal/jsontree"
)

//go:embed kangentic.schema.json
var layoutSchema string

//go:embed change.schema.json
var changeSchema string

// LayoutSchema returns the JSON Schema of kangentic.json.
func LayoutSchema() string { return layoutSchema }

// ChangeSchema returns the JSON Schema of each document in a change file.
func ChangeSchema() string { return changeSchema }

// Severity says whether a finding fails a check.
type Severity string

// The severities.
const (
	SeverityError   Severity = "error"
	SeverityWarning Severity = "warning"
)

// Finding is something amiss in one of the board's files.
type Finding struct {
	Severity Severity `json:"severity"`
	File     string   `json:"file"`
	Line     int      `json:"line"` // 0 when it is about the file as a whole
	Cause    string   `json:"cause"`
}

func (f Finding) String() string {
	if f.Severity == SeverityWarning {
		return located(f.File, f.Line, "warning: "+f.Cause)
	}
	return located(f.File, f.Line, f.Cause)
}

// Validator checks files against the published schemas and the readers.
type Validator struct{ team, local, change rules }

// NewValidator compiles the schemas, which takes some milliseconds.
func NewValidator() (*Validator, error) {
	var v Validator
	var failures [3]error
	v.team, failures[0] = compileRules(layoutSchema, "")
	v.local, failures[1] = compileRules(layoutSchema, "#/definitions/localFile")
	v.change, failures[2] = compileRules(changeSchema, "")
	return &v, errors.Join(failures[:]...)
}

// rules is a compiled schema, and its source for wording what breaks it.
type rules struct {
	compiled *jsonschema.Schema
	source   *jsontree.Node
}

func compileRules(text, fragment string) (rules, error) {
	const url = "embedded:///schema.json"
	source, syntax := jsontree.Parse(url, []byte(text), maxLayoutDepth)
	if syntax != nil {
		return rules{}, fmt.Errorf("line %d of a built-in schema: %s", syntax.Line, syntax.Cause)
	}
	compiler := jsonschema.NewCompiler()
	compiler.LoadURL = func(other string) (io.ReadCloser, error) {
		return nil, fmt.Errorf("a built-in schema refers to %s, and nothing is fetched", other)
	}
	if err := compiler.AddResource(url, strings.NewReader(text)); err != nil {
		return rules{}, err
	}
	compiled, err := compiler.Compile(url + fragment)
	return rules{compiled, source}, err
}

// check returns what the document breaks, in plain words.
func (r rules) check(document *jsontree.Node) (findings []Finding) {
	err := r.compiled.Validate(instanceOf(document))
	failure, invalid := errors.AsType[*jsonschema.ValidationError](err)
	if err != nil && !invalid {
		return []Finding{{Severity: SeverityError, File: document.File, Line: document.Line, Cause: err.Error()}}
	}
	for pending := []*jsonschema.ValidationError{failure}; invalid && len(pending) > 0; pending = pending[1:] {
		if next := pending[0]; len(next.Causes) > 0 {
			pending = append(pending, next.Causes...)
		} else {
			findings = append(findings, newViolation(r.source, document, next).findings()...)
		}
	}
	return sortFindings(findings)
}

// instanceOf gives the library the untyped values that it takes.
func instanceOf(node *jsontree.Node) any {
	switch node.Kind {
	case jsontree.Null:
		return nil
	case jsontree.Bool:
		return node.Text == "true"
	case jsontree.Number:
		// The library would work out every digit of 1e999999999.
		return max(min(numberOf(node), 1e15), -1e15)
	case jsontree.Array:
		items := make([]any, len(node.Items))
		for i, item := range node.Items {
			items[i] = instanceOf(item)
		}
		return items
	case jsontree.Object:
		members := make(map[string]any, len(node.Members))
		for _, member := range node.Members {
			members[member.Key] = instanceOf(member.Value)
		}
		return members
	}
	return node.Text
}

func sortFindings(findings []Finding) []Finding {
	slices.SortFunc(findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Severity, b.Severity), cmp.Compare(a.Cause, b.Cause))
	})
	return slices.Compact(findings)
}
