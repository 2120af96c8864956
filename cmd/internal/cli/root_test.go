package cli

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"kangentic/cmd/internal/cli/env"
	"kangentic/schema"
)

func TestOnlyTheNeededCommandsAreBuilt(t *testing.T) {
	root := newRoot(env.New(env.System{}), []string{"list"})
	if !hasCommand(root, "list") {
		t.Error("list is missing")
	}
	if hasCommand(root, "column") {
		t.Error("column was built for a run of list")
	}
}

func TestEveryOperationNamesACommand(t *testing.T) {
	operations := declaredOperations(t)
	if !slices.Contains(operations, string(schema.OpProcStart)) {
		t.Fatalf("the constants were not found: %q", operations)
	}
	root := Commands()
	for _, operation := range operations {
		if !isCommand(root, operation) {
			t.Errorf("the operation %q is no command", operation)
		}
	}
}

// isCommand also accepts a command followed by one of its fixed words, as in `notifications clear`.
func isCommand(root *cobra.Command, words string) bool {
	command, rest, err := root.Find(strings.Fields(words))
	if err != nil {
		return false
	}
	if len(rest) == 0 {
		return command.CommandPath() == "kangentic "+words
	}
	return slices.Contains(command.ValidArgs, strings.Join(rest, " "))
}

// declaredOperations reads the values of the constants of type Op from the source, so that a new one is covered.
func declaredOperations(t *testing.T) []string {
	t.Helper()
	paths, err := filepath.Glob("../../../schema/*.go")
	if err != nil {
		t.Fatal(err)
	}
	var operations []string
	for _, path := range paths {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		for node := range ast.Preorder(file) {
			if spec, ok := node.(*ast.ValueSpec); ok {
				operations = append(operations, operationsIn(t, spec)...)
			}
		}
	}
	return operations
}

func operationsIn(t *testing.T, spec *ast.ValueSpec) []string {
	t.Helper()
	if typeName, ok := spec.Type.(*ast.Ident); !ok || typeName.Name != "Op" {
		return nil
	}
	var operations []string
	for _, value := range spec.Values {
		literal, ok := value.(*ast.BasicLit)
		if !ok {
			t.Fatalf("write the value of %s as a string literal", spec.Names[0])
		}
		operations = append(operations, strings.Trim(literal.Value, "\"`"))
	}
	return operations
}
