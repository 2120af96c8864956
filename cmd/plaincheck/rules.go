package main

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/types/typeutil"
)

const (
	mostPositionalFields = 3
	mostMethods          = 50
)

// Two released types have more methods, and must keep them: the facade, and a Draft, which embeds a Board.
var largeTypes = []string{"kangentic/hooks.Project", "kangentic/gitboard.Draft"}

var errorType = types.Universe.Lookup("error").Type()

// checkOrOfErrors refuses cmp.Or(err, f()), which reads like || but runs f after a failure too.
func checkOrOfErrors(pass *analysis.Pass, call *ast.CallExpr) {
	callee := typeutil.StaticCallee(pass.TypesInfo, call)
	if callee == nil || callee.FullName() != "cmp.Or" {
		return
	}
	if types.AssignableTo(pass.TypesInfo.TypeOf(call), errorType) {
		pass.Reportf(call.Pos(), "cmp.Or on errors runs every argument; check each error in turn, or use errors.Join")
	}
}

// checkHeader allows a statement before a condition only if it makes what the condition tests.
func checkHeader(pass *analysis.Pass, init ast.Stmt, condition ast.Expr) {
	if init != nil && !feedsCondition(pass.TypesInfo, init, condition) {
		pass.Reportf(init.Pos(), "this statement does more than feed the condition; put it on a line of its own")
	}
}

func feedsCondition(info *types.Info, init ast.Stmt, condition ast.Expr) bool {
	assignment, ok := init.(*ast.AssignStmt)
	if !ok || condition == nil || len(assignment.Rhs) != 1 {
		return false
	}
	isTested := func(target ast.Expr) bool {
		name, ok := target.(*ast.Ident)
		return ok && mentions(info, condition, info.ObjectOf(name))
	}
	if assignment.Tok == token.DEFINE {
		return slices.ContainsFunc(assignment.Lhs, isTested)
	}
	// A variable from outside may be set only as the result of a call whose err or ok is tested.
	last := assignment.Lhs[len(assignment.Lhs)-1]
	if assignment.Tok != token.ASSIGN || !isTested(last) {
		return false
	}
	lastType := info.TypeOf(last)
	isOK := len(assignment.Lhs) > 1 && types.Identical(lastType, types.Typ[types.Bool])
	return isOK || types.Identical(lastType, errorType)
}

func mentions(info *types.Info, expr ast.Expr, object types.Object) bool {
	for node := range ast.Preorder(expr) {
		if name, ok := node.(*ast.Ident); ok && object != nil && info.Uses[name] == object {
			return true
		}
	}
	return false
}

// checkAssignments refuses a, b = x, y unless it is a swap.
func checkAssignments(pass *analysis.Pass, statements []ast.Stmt) {
	for _, statement := range statements {
		assignment, ok := statement.(*ast.AssignStmt)
		if ok && len(assignment.Rhs) > 1 && !isSwap(assignment) {
			pass.Reportf(assignment.Pos(), "this assigns several values at once; give each a line of its own")
		}
	}
}

func isSwap(a *ast.AssignStmt) bool {
	same := func(x, y ast.Expr) bool { return types.ExprString(x) == types.ExprString(y) }
	return len(a.Rhs) == 2 && same(a.Lhs[0], a.Rhs[1]) && same(a.Lhs[1], a.Rhs[0])
}

func checkPositionalFields(pass *analysis.Pass, literal *ast.CompositeLit) {
	if len(literal.Elts) <= mostPositionalFields {
		return
	}
	literalType := pass.TypesInfo.TypeOf(literal).Underlying()
	if pointer, ok := literalType.(*types.Pointer); ok {
		literalType = pointer.Elem().Underlying() // an element of []*T may leave out its &T
	}
	_, isStruct := literalType.(*types.Struct)
	_, isKeyed := literal.Elts[0].(*ast.KeyValueExpr)
	if isStruct && !isKeyed {
		pass.Reportf(literal.Pos(), "this literal has %d fields by position; name them", len(literal.Elts))
	}
}

// checkMethodCount counts promoted methods too, since a reader must know those as well.
func checkMethodCount(pass *analysis.Pass, spec *ast.TypeSpec) {
	if spec.Assign.IsValid() || slices.Contains(largeTypes, pass.Pkg.Path()+"."+spec.Name.Name) {
		return
	}
	count := 0
	for method := range types.NewMethodSet(types.NewPointer(pass.TypesInfo.TypeOf(spec.Name))).Methods() {
		if method.Obj().Exported() || method.Obj().Pkg() == pass.Pkg {
			count++
		}
	}
	if count > mostMethods {
		pass.Reportf(spec.Pos(), "%s has %d methods, and %d is the most; split it by job",
			spec.Name.Name, count, mostMethods)
	}
}

// checkCommandInText keeps advice out of the core's sentences, where only the command line could use it.
func checkCommandInText(pass *analysis.Pass, literal *ast.BasicLit) {
	if literal.Kind != token.STRING || strings.HasPrefix(pass.Pkg.Path(), "kangentic/cmd/") {
		return
	}
	text, err := strconv.Unquote(literal.Value)
	if err == nil && strings.Contains(text, "`kangentic ") {
		pass.Reportf(literal.Pos(), "this text names a command; pass a schema.Action, which each front end can word")
	}
}
