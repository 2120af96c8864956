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

// An error fails a check, and a warning does not.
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
	// Next is the operation that Cause names, if any.
	Next Op `json:"-"`
}

// Notice returns the finding in the form that front ends word.
func (f Finding) Notice() Notice {
	text := located(f.File, f.Line, f.Cause)
	return Notice{Kind: ErrorInvalid, Severity: f.Severity, Text: text, Next: f.Next.asNext()}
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
	team, err := compileRules(layoutSchema, "")
	if err != nil {
		return nil, err
	}
	local, err := compileRules(layoutSchema, "#/definitions/localFile")
	if err != nil {
		return nil, err
	}
	change, err := compileRules(changeSchema, "")
	if err != nil {
		return nil, err
	}
	return &Validator{team: team, local: local, change: change}, nil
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
	return rules{compiled: compiled, source: source}, err
}

// check returns what the document breaks, in plain words.
func (r rules) check(document *jsontree.Node) []Finding {
	err := r.compiled.Validate(instanceOf(document))
	if err == nil {
		return nil
	}
	failure, ok := errors.AsType[*jsonschema.ValidationError](err)
	if !ok {
		return []Finding{{Severity: SeverityError, File: document.File, Line: document.Line, Cause: err.Error()}}
	}
	return sortFindings(r.findingsOf(document, failure))
}

// findingsOf describes the leaves of the library's tree of failures. The other nodes only group them.
func (r rules) findingsOf(document *jsontree.Node, failure *jsonschema.ValidationError) []Finding {
	if len(failure.Causes) == 0 {
		return newViolation(r.source, document, failure).findings()
	}
	var findings []Finding
	for _, cause := range failure.Causes {
		findings = append(findings, r.findingsOf(document, cause)...)
	}
	return findings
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
		return cmp.Or(
			cmp.Compare(a.File, b.File),
			cmp.Compare(a.Line, b.Line),
			cmp.Compare(a.Severity, b.Severity),
			cmp.Compare(a.Cause, b.Cause),
		)
	})
	return slices.Compact(findings)
}
