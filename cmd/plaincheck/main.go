// Plaincheck holds the rules of plain Go that golangci-lint has no linter for. It is a tool for go vet:
//
//	go build -o .tools/plaincheck ./cmd/plaincheck && go vet -vettool=.tools/plaincheck ./...
package main

import (
	"go/ast"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/unitchecker"
)

var analyzer = &analysis.Analyzer{Name: "plain", Doc: "check that one statement does one thing", Run: run}

func main() { unitchecker.Main(analyzer) }

func run(pass *analysis.Pass) (any, error) {
	for _, file := range pass.Files {
		if ast.IsGenerated(file) {
			continue
		}
		// A table of test cases reads best with one case to a line.
		isTest := strings.HasSuffix(pass.Fset.File(file.Pos()).Name(), "_test.go")
		for node := range ast.Preorder(file) {
			checkStatement(pass, node)
			if !isTest {
				checkSource(pass, node)
			}
		}
	}
	return nil, nil
}

// checkStatement holds the rules for all code.
func checkStatement(pass *analysis.Pass, node ast.Node) {
	switch node := node.(type) {
	case *ast.CallExpr:
		checkOrOfErrors(pass, node)
	case *ast.IfStmt:
		checkHeader(pass, node.Init, node.Cond)
	case *ast.SwitchStmt:
		checkHeader(pass, node.Init, node.Tag)
	}
}

// checkSource holds the rules that tests are spared.
func checkSource(pass *analysis.Pass, node ast.Node) {
	switch node := node.(type) {
	case *ast.BlockStmt:
		checkAssignments(pass, node.List)
	case *ast.CaseClause:
		checkAssignments(pass, node.Body)
	case *ast.CommClause:
		checkAssignments(pass, node.Body)
	case *ast.CompositeLit:
		checkPositionalFields(pass, node)
	case *ast.TypeSpec:
		checkMethodCount(pass, node)
	case *ast.BasicLit:
		checkCommandInText(pass, node)
	}
}
