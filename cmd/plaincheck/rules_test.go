package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"
)

// source is a file to check. A line that must be reported ends in "// want " and a part of the message.
type source struct {
	// pkg and file have defaults: a package of the core, and a file that is no test.
	pkg, file string
	text      string
}

// declarations is in every package that is checked.
const declarations = `package p

func fail() error { return nil }
func get() (int, error) { return 0, nil }
func find() (int, bool) { return 0, true }
func count() int { return 0 }
func ready() bool { return true }
func act() {}
`

// imports stands in for other packages, so that the tests need no compiled ones.
var imports = map[string]string{
	"cmp":   "package cmp; func Or[T comparable](values ...T) T { return values[0] }",
	"other": "package other; func Or(a, b error) error { return a }; type T struct{}\n" + methods("T", "m", 60),
}

// methods declares that many methods of a type, with a number after the prefix.
func methods(receiver, prefix string, count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, "func (%s) %s%d() {}\n", receiver, prefix, i)
	}
	return text.String()
}

type importer struct{ fset *token.FileSet }

func (i importer) Import(path string) (*types.Package, error) {
	file, err := parser.ParseFile(i.fset, path+".go", imports[path], 0)
	if err != nil {
		return nil, err
	}
	return new(types.Config).Check(path, i.fset, []*ast.File{file}, nil)
}

// reports runs the analyzer, and returns its messages by line.
func (s source) reports(t *testing.T) map[int][]string {
	t.Helper()
	if s.pkg == "" {
		s.pkg = "kangentic/hooks"
	}
	if s.file == "" {
		s.file = "p.go"
	}
	pass := &analysis.Pass{Fset: token.NewFileSet(), TypesInfo: &types.Info{
		Types:      map[ast.Expr]types.TypeAndValue{},
		Defs:       map[*ast.Ident]types.Object{},
		Uses:       map[*ast.Ident]types.Object{},
		Selections: map[*ast.SelectorExpr]*types.Selection{},
		Instances:  map[*ast.Ident]types.Instance{},
	}}
	for name, text := range map[string]string{"declarations.go": declarations, s.file: s.text} {
		file, err := parser.ParseFile(pass.Fset, name, text, parser.ParseComments)
		if err != nil {
			t.Fatal(err)
		}
		pass.Files = append(pass.Files, file)
	}
	config := types.Config{Importer: importer{pass.Fset}}
	pkg, err := config.Check(s.pkg, pass.Fset, pass.Files, pass.TypesInfo)
	if err != nil {
		t.Fatal(err)
	}
	pass.Pkg = pkg
	reports := map[int][]string{}
	pass.Report = func(d analysis.Diagnostic) {
		line := pass.Fset.Position(d.Pos).Line
		reports[line] = append(reports[line], d.Message)
	}
	if _, err := analyzer.Run(pass); err != nil {
		t.Fatal(err)
	}
	return reports
}

// check fails unless each marked line has its one report, and no other line has any.
func (s source) check(t *testing.T) {
	t.Helper()
	reports := s.reports(t)
	for i, line := range strings.Split(s.text, "\n") {
		got := reports[i+1]
		_, want, isMarked := strings.Cut(line, "// want ")
		if !isMarked {
			if len(got) > 0 {
				t.Errorf("%s\n\tis reported: %q", line, got)
			}
			continue
		}
		if len(got) != 1 || !strings.Contains(got[0], want) {
			t.Errorf("%s\n\thas the reports %q", line, got)
		}
	}
}

func TestOrOfErrors(t *testing.T) {
	source{text: `package p
import ("cmp"; renamed "cmp"; "other")
type fault struct{}
func (*fault) Error() string { return "" }
func f(err error, a, b *fault, name string) {
	_ = cmp.Or(err, fail()) // want cmp.Or on errors
	_ = cmp.Or(err, err) // want cmp.Or on errors
	_ = cmp.Or[error](a, fail()) // want cmp.Or on errors
	_ = cmp.Or(a, b) // want cmp.Or on errors
	_ = renamed.Or(err, fail()) // want cmp.Or on errors
	_ = cmp.Or(name, "default")
	_ = cmp.Or(count(), 1)
	_ = other.Or(err, fail())
	func() {}()
}`}.check(t)
}

func TestHeadersThatDoMore(t *testing.T) {
	source{text: `package p
func f(n int, ok bool, err error, p struct{ err error }, c chan int) {
	if act(); err != nil {} // want does more than feed
	if n++; n > 1 {} // want does more than feed
	if n += count(); n > 1 {} // want does more than feed
	if c <- 1; ok {} // want does more than feed
	if n = count(); n > 1 {} // want does more than feed
	if ok = ready(); ok {} // want does more than feed
	if err = fail(); ok {} // want does more than feed
	if n, err = get(); n > 1 {} // want does more than feed
	if p.err = fail(); p.err != nil {} // want does more than feed
	if m := count(); ok { _ = m } // want does more than feed
	if a, b := 1, 2; a < b {} // want does more than feed
	if ok {} else if act(); n > 1 {} // want does more than feed
	if m := count(); func(m int) bool { return m > 0 }(n) { _ = m } // want does more than feed
	switch m := count(); { case m > 1: } // want does more than feed
	switch act(); n {} // want does more than feed
}`}.check(t)
}

func TestHeadersThatFeedTheCondition(t *testing.T) {
	source{text: `package p
func f(n int, ok bool, err error) {
	if ok {}
	if err := fail(); err != nil {}
	if _, err := get(); err != nil {}
	if m, found := find(); found { _ = m }
	if m := count(); ok && m > 1 {}
	if err = fail(); err != nil {}
	if n, err = get(); err != nil {}
	if n, ok = find(); !ok {}
	switch m := count(); m {}
	switch {}
}`}.check(t)
}

func TestAssignments(t *testing.T) {
	source{text: `package p
func f(a, b, c int, list []int, ready chan int) {
	a, b = 1, 2 // want several values
	x, y := a, b // want several values
	a, b = b, c // want several values
	a, b, c = b, a, c // want several values
	switch {
	case x > y:
		a, b = 1, 2 // want several values
	}
	select {
	case <-ready:
		a, b = 1, 2 // want several values
	}
	a, b = b, a
	list[a], list[b] = list[b], list[a]
	a, _ = get()
	for i, j := 0, 9; i < j; i, j = i+1, j-1 {}
}`}.check(t)
}

func TestPositionalFields(t *testing.T) {
	source{text: `package p
type three struct{ a, b, c int }
type four struct{ a, b, c, d int }
var (
	_ = four{1, 2, 3, 4} // want 4 fields by position
	_ = &four{1, 2, 3, 4} // want 4 fields by position
	_ = []four{{1, 2, 3, 4}} // want 4 fields by position
	_ = []*four{{1, 2, 3, 4}} // want 4 fields by position
	_ = three{1, 2, 3}
	_ = four{a: 1, b: 2, c: 3, d: 4}
	_ = four{}
	_ = []int{1, 2, 3, 4}
	_ = [4]int{1, 2, 3, 4}
)`}.check(t)
}

func TestMethodCount(t *testing.T) {
	source{text: `package p
import "other"
type full struct{}
type over struct{} // want over has 51 methods
type embeds struct{ full } // want embeds has 51 methods
func (embeds) one() {}
type holds struct{ field over }
type alias = over
type embedsPrivate struct{ other.T }
` + methods("full", "m", 50) + methods("over", "m", 25) + methods("*over", "M", 26)}.check(t)
}

func TestOnlyTwoReleasedTypesMayBeLarge(t *testing.T) {
	for _, c := range []struct{ pkg, name, mark string }{
		{"kangentic/hooks", "Project", ""},
		{"kangentic/gitboard", "Draft", ""},
		{"kangentic/hooks", "Draft", "// want 51 methods"},
		{"kangentic/hooks/internal/clone", "Project", "// want 51 methods"},
	} {
		text := fmt.Sprintf("package p\ntype %s struct{} %s\n%s", c.name, c.mark, methods(c.name, "M", 51))
		source{pkg: c.pkg, text: text}.check(t)
	}
}

func TestCommandsInText(t *testing.T) {
	const advice = "package p\nconst _ = \"run `kangentic sync`\""
	source{text: advice + " // want names a command"}.check(t)
	source{pkg: "kangentic/cmd/internal/cli", text: advice}.check(t)
	source{text: `package p; const _ = "run \x60kangentic sync\x60" // want names a command`}.check(t)
	source{text: "package p\n// `kangentic sync` calls it.\nconst _, _ = \"kangentic sync\", \"`kangentic.json`\""}.check(t)
}

// breaksEveryRule has the two rules for all code on its lines 4 and 5.
var breaksEveryRule = `package p
import "cmp"
func f(a, b int) {
	_ = cmp.Or(fail(), fail())
	if act(); a > b {}
	a, b = 1, 2
	_ = struct{ a, b, c, d int }{1, 2, 3, 4}
	_ = "\x60kangentic sync\x60"
}
type large struct{}
` + methods("large", "m", 51)

func TestWhichFilesEachRuleCovers(t *testing.T) {
	for name, c := range map[string]struct {
		source    source
		wantLines []int
	}{
		"source":    {source{text: breaksEveryRule}, []int{4, 5, 6, 7, 8, 10}},
		"test":      {source{file: "p_test.go", text: breaksEveryRule}, []int{4, 5}},
		"generated": {source{text: "// Code generated by x. DO NOT EDIT.\n" + breaksEveryRule}, nil},
	} {
		lines := slices.Sorted(maps.Keys(c.source.reports(t)))
		if !slices.Equal(lines, c.wantLines) {
			t.Errorf("%s: the lines %v are reported, want %v", name, lines, c.wantLines)
		}
	}
}
