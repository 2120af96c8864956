package schema

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"kangentic/schema/internal/jsontree"
)

// These tests read the readers' source, so that there is no third list of keys to keep up.

func inspectSource(t *testing.T, pattern string, visit func(ast.Node)) {
	t.Helper()
	names, _ := filepath.Glob(pattern)
	for _, name := range names {
		if strings.HasSuffix(name, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		for node := range ast.Preorder(file) {
			visit(node)
		}
	}
}

func stringLiterals(expressions []ast.Expr) (texts []string) {
	for _, expression := range expressions {
		if literal, ok := expression.(*ast.BasicLit); ok && literal.Kind == token.STRING {
			text, _ := strconv.Unquote(literal.Value)
			texts = append(texts, text)
		}
	}
	return texts
}

func constantsByType(t *testing.T) map[string][]string {
	constants := map[string][]string{}
	inspectSource(t, "*.go", func(node ast.Node) {
		if spec, ok := node.(*ast.ValueSpec); ok {
			if name, ok := spec.Type.(*ast.Ident); ok {
				constants[name.Name] = append(constants[name.Name], stringLiterals(spec.Values)...)
			}
		}
	})
	return constants
}

// layoutKeysRead is the first string given to each call that reads a key.
func layoutKeysRead(t *testing.T) []string {
	keys := constantsByType(t)["AutomationGroup"]
	readers := []string{"get", "typed", "text", "list", "flag", "count", "limit", "branch", "reference", "Get", "TextOf", "mergeLegacyList"}
	inspectSource(t, "layout*.go", func(node ast.Node) {
		call, ok := node.(*ast.CallExpr)
		if !ok {
			return
		}
		name := ""
		switch function := call.Fun.(type) {
		case *ast.Ident:
			name = function.Name
		case *ast.SelectorExpr:
			name = function.Sel.Name
		}
		// A string that is no key is words for a warning.
		texts := slices.DeleteFunc(stringLiterals(call.Args), func(text string) bool { return strings.Contains(text, " ") })
		if len(texts) > 0 && (slices.Contains(readers, name) || strings.HasPrefix(name, "read")) {
			keys = append(keys, texts[0])
		}
	})
	return keys
}

func parseSchema(t *testing.T, text string) *jsontree.Node {
	t.Helper()
	rules, err := compileRules(text, "")
	if err != nil {
		t.Fatal(err)
	}
	return rules.source
}

// describedKeys lists the properties that an editor can explain.
func describedKeys(node *jsontree.Node) (keys []string) {
	for _, item := range node.Items {
		keys = append(keys, describedKeys(item)...)
	}
	for _, member := range node.Members {
		for _, property := range member.Value.Members {
			if member.Key == "properties" && (property.Value.Has("description") || property.Value.Has("$ref")) {
				keys = append(keys, property.Key)
			}
		}
		keys = append(keys, describedKeys(member.Value)...)
	}
	return keys
}

func TestSchemasHaveTheReadersKeys(t *testing.T) {
	eventKeys := []string{"format"}
	for _, f := range new(Event).textFields() {
		eventKeys = append(eventKeys, f.key)
	}
	inspectSource(t, "change_read.go", func(node ast.Node) {
		if clause, ok := node.(*ast.CaseClause); ok {
			eventKeys = append(eventKeys, stringLiterals(clause.List)...)
		}
	})
	for _, c := range []struct {
		file, text, where string
		read              []string
	}{
		{"kangentic.schema.json", layoutSchema, "the properties of its object under definitions", append(layoutKeysRead(t), "$schema")},
		{"change.schema.json", changeSchema, "definitions.event.properties", eventKeys},
	} {
		described := describedKeys(parseSchema(t, c.text))
		for _, key := range c.read {
			if !slices.Contains(described, key) {
				t.Errorf("the reader knows the key %q; add it with a description to %s in schema/%s", key, c.where, c.file)
			}
		}
		for _, key := range described {
			if !slices.Contains(c.read, key) {
				t.Errorf("schema/%s has the key %q, which no reader asks for; remove it, or teach this test the call that reads it", c.file, key)
			}
		}
	}
}

func TestSchemasHaveTheReadersChoices(t *testing.T) {
	constants := constantsByType(t)
	sources := map[string]*jsontree.Node{"kangentic": parseSchema(t, layoutSchema), "change": parseSchema(t, changeSchema)}
	for _, c := range []struct {
		file, definition, goType string
		older                    []string
	}{
		{"change", "eventKind", "EventKind", nil},
		{"change", "actor", "Actor", nil},
		{"change", "priority", "Priority", nil},
		{"change", "role", "Role", nil},
		{"kangentic", "role", "Role", []string{"backlog"}},
		{"kangentic", "rowType", "AutomationType", []string{"send_command"}},
		{"kangentic", "permissionMode", "PermissionMode", []string{"manual", "bypass-permissions", "dangerously-skip"}},
		{"kangentic", "columnKind", "ColumnKind", nil},
		{"kangentic", "planApproval", "PlanApproval", nil},
		{"kangentic", "sessionTarget", "SessionTarget", nil},
		{"kangentic", "spawnStrategy", "SpawnStrategy", nil},
		{"kangentic", "messageMode", "MessageMode", nil},
		{"kangentic", "landStrategy", "LandStrategy", nil},
		{"kangentic", "landVia", "LandVia", nil},
		{"kangentic", "display", "ShortcutDisplay", nil},
	} {
		listed := violation{keyword: "enum", rule: sources[c.file].Get("definitions").Get(c.definition)}.listed()
		known := slices.Concat(constants[c.goType], c.older)
		if c.file == "kangentic" {
			known = slices.DeleteFunc(known, func(choice string) bool { return choice == string(RoleWorkflow) }) // only events have it
		}
		for _, choice := range known {
			if !slices.Contains(listed, choice) {
				t.Errorf("the code has the %s %q; add it to definitions.%s.enum in schema/%s.schema.json", c.goType, choice, c.definition, c.file)
			}
		}
		for _, choice := range listed {
			if !slices.Contains(known, choice) {
				t.Errorf("there is no %s %q; remove it from definitions.%s.enum in schema/%s.schema.json", c.goType, choice, c.definition, c.file)
			}
		}
	}
}
