package goapi

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// source is a module with the packages app and app/internal/core. Only app can be imported.
type source struct{ app, core string }

type importOnly struct{ pkg *types.Package }

func (i importOnly) Import(string) (*types.Package, error) { return i.pkg, nil }

func (s source) api(t *testing.T) *API {
	t.Helper()
	core := typeCheck(t, "m/app/internal/core", s.core, nil)
	if strings.Contains(s.app, "core.") {
		s.app = `import "m/app/internal/core"; ` + s.app
	}
	return &API{module: "m", packages: []*types.Package{typeCheck(t, "m/app", s.app, core)}}
}

func typeCheck(t *testing.T, importPath, code string, imported *types.Package) *types.Package {
	t.Helper()
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "code.go", "package "+path.Base(importPath)+"; "+code, 0)
	if err != nil {
		t.Fatal(err)
	}
	config := types.Config{Importer: importOnly{imported}}
	pkg, err := config.Check(importPath, files, []*ast.File{file}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return pkg
}

// describe goes through the text form, as the frozen description does.
func describe(t *testing.T, api *API) Description {
	t.Helper()
	description, err := Parse(api.Compare(nil).Added.String())
	if err != nil {
		t.Fatal(err)
	}
	return description
}

func app(code string) source { return source{app: code} }

func TestCompatibleChanges(t *testing.T) {
	for name, change := range map[string][2]source{
		"a move behind an alias, under another name": {
			app("type Port struct{ N int `json:\"n\"` }; func (Port) Next() *Port; func Ports(a int) []Port"),
			{
				app:  "type Port = core.Socket; func Ports(b int) (list []core.Socket)",
				core: "type Socket struct{ N int `json:\"n\"` }; func (Socket) Next() *Socket",
			},
		},
		"a constant of a type that moved": {
			app(`type State string; const Idle State = "idle: @app.State"`),
			{app: "type State = core.S; const Idle = core.I", core: `type S string; const I S = "idle: @app.State"`},
		},
		"a generic type that moved": {
			app("type Box[T any] struct{ V T }; func (Box[T]) Get() T; func Of[T any](T) (b Box[T]) { return }"),
			{
				app:  "type Box[V any] = core.B[V]; func Of[V any](V) (b Box[V]) { return }",
				core: "type B[X any] struct{ V X }; func (B[Y]) Get() Y",
			},
		},
		"an internal type with no alias, renamed": {
			{app: "func Get() core.A", core: "type A struct{ N int }"},
			{app: "func Get() core.B", core: "type B struct{ N int }"},
		},
		"a method promoted by embedding": {
			app("type P struct{ n []int }; func (*P) Close() error"),
			{app: "type P struct{ *core.C }", core: "type C struct{}; func (*C) Close() error"},
		},
		"a promoted field declared directly": {
			app("type base struct{ N int }; type T struct{ base }"),
			app("type T struct{ N int }"),
		},
		"an interface put together from others": {
			app("type I interface{ A(); B() }"),
			app("type a interface{ A() }; type I interface{ a; B() }"),
		},
		"other spellings of a type": {
			app("func F([]byte, interface{})"),
			app("type bytes = []uint8; func F(bytes, any)"),
		},
		"new names, fields and methods": {
			app("type T struct{ A int; *T }"),
			app("type T struct{ B string; A int; *T }; func (T) M(); func New() T"),
		},
		"private members and unreachable types": {
			{app: "type T struct{ a core.A }; func (T) m()", core: "type A struct{ N int }"},
			app("type T struct{ b string }"),
		},
	} {
		t.Run(name, func(t *testing.T) {
			report := change[1].api(t).Compare(describe(t, change[0].api(t)))
			if len(report.Broken) > 0 {
				t.Errorf("reported as broken:\n%s", strings.Join(report.Broken, "\n"))
			}
		})
	}
}

func TestBreakingChanges(t *testing.T) {
	// Each case is the released code, the changed code, and the start of the only message.
	for name, c := range map[string][3]string{
		"name removed":        {"func F()", "", "app.F is gone"},
		"type removed":        {"type T struct{ N int }", "", "app.T is gone"},
		"parameter type":      {"func F(int)", "func F(int64)", "app.F changed"},
		"parameter added":     {"func F()", "func F(...int)", "app.F changed"},
		"variadic to slice":   {"func F(...int)", "func F([]int)", "app.F changed"},
		"result added":        {"func F() int", "func F() (int, error)", "app.F changed"},
		"function to var":     {"func F()", "var F func()", "app.F changed"},
		"constraint":          {"func F[T ~string]() {}", "func F[T string]() {}", "app.F changed"},
		"variable type":       {"var V error", "var V string", "app.V changed"},
		"channel direction":   {"var V chan int", "var V <-chan int", "app.V changed"},
		"array length":        {"var V [2]int", "var V [3]int", "app.V changed"},
		"map key":             {"var V map[int]int", "var V map[string]int", "app.V changed"},
		"unnamed struct":      {"var V struct{ A int }", "var V struct{ A, B int }", "app.V changed"},
		"unnamed interface":   {"func F(interface{ A() })", "func F(interface{ A() int })", "app.F changed"},
		"constant value":      {"const C = 1", "const C = 2", "app.C changed"},
		"constant type":       {"const C = 1", "const C int = 1", "app.C changed"},
		"constant to var":     {"const C int = 1", "var C int = 1", "app.C changed"},
		"underlying type":     {"type T int", "type T int64", "@app.T changed"},
		"type to plain alias": {"type T string", "type T = string", "app.T changed"},
		"field removed":       {"type T struct{ N int }", "type T struct{}", "@app.T.N is gone"},
		"field type":          {"type T struct{ N int }", "type T struct{ N uint }", "@app.T.N changed"},
		"comparability":       {"type T struct{}", "type T struct{ list []int }", "@app.T comparable is gone"},
		"method removed":      {"type T int; func (T) M()", "type T int", "@app.T.M is gone"},
		"method signature":    {"type T int; func (*T) M()", "type T int; func (*T) M(int)", "@app.T.M changed"},
		"pointer receiver":    {"type T int; func (T) M()", "type T int; func (*T) M()", "@app.T.M changed"},
		"interface grows":     {"type I interface{ A() }", "type I interface{ A(); B() }", "@app.I changed"},
		"interface sealed":    {"type I interface{ A() }", "type I interface{ A(); b() }", "@app.I changed"},
		"interface signature": {"type I interface{ A() }", "type I interface{ A() int }", "@app.I.A changed"},
		"two types merged":    {"type A int; type B int", "type A int; type B = A", "app.B changed"},
		"one type split":      {"type A int; type B = A", "type A int; type B int", "app.B changed"},
		"JSON tag": {
			"type T struct{ N int `json:\"n\"` }", "type T struct{ N int `json:\"n,omitempty\"` }", "@app.T.N changed",
		},
		"comparability of a generic type": {
			"type T[V any] struct{ v V }", "type T[V any] struct{ v []V }", "@app.T comparable is gone",
		},
		"type argument": {
			"type B[T any] struct{}; var V B[int]", "type B[T any] struct{}; var V B[uint]", "app.V changed",
		},
		"field moved into an embedded struct, where a literal cannot set it": {
			"type T struct{ N int }", "type base struct{ N int }; type T struct{ base }", "@app.T.N changed",
		},
		"embedded field named, which nests its JSON": {
			"type E struct{}; type T struct{ E }", "type E struct{}; type T struct{ E E }", "@app.T.E changed",
		},
		"promoted field made ambiguous": {
			"type a struct{ N int }; type T struct{ a }",
			"type a struct{ N int }; type b struct{ N int }; type T struct{ a; b }",
			"@app.T.N is gone",
		},
		"parameters swapped": {
			"type A int; type B int; func F(A, B)", "type A int; type B int; func F(B, A)", "app.F changed",
		},
		"method of a private type that is returned": {
			"type t int; func (t) M(); func F() t", "type t int; func F() t", "@app.t.M is gone",
		},
	} {
		t.Run(name, func(t *testing.T) { wantOneBreak(t, app(c[0]), app(c[1]), c[2]) })
	}
}

func TestBreaksInInternalPackages(t *testing.T) {
	t.Run("a move that changes a field", func(t *testing.T) {
		moved := source{app: "type T = core.U", core: "type U struct{ N uint }"}
		wantOneBreak(t, app("type T struct{ N int }"), moved, "@app.T.N changed")
	})
	t.Run("a copy in place of an alias", func(t *testing.T) {
		copied := source{app: "type T core.T; func F() core.T", core: "type T struct{}"}
		wantOneBreak(t, app("type T struct{}; func F() T"), copied, "app.F changed")
	})
	t.Run("a type that only a field of a result has", func(t *testing.T) {
		before := source{app: "func F() core.A", core: "type A struct{ List []*B }; type B struct{ N int }"}
		after := source{app: "func F() core.A", core: "type A struct{ List []*B }; type B struct{ N uint }"}
		wantOneBreak(t, before, after, "@app/internal/core.B.N changed")
	})
}

func wantOneBreak(t *testing.T, before, after source, want string) {
	t.Helper()
	broken := after.api(t).Compare(describe(t, before.api(t))).Broken
	if len(broken) != 1 || !strings.HasPrefix(broken[0], want) {
		t.Errorf("got %q, want one message that starts with %q", broken, want)
	}
}

func TestAdditionsKeepTheReleasedLabels(t *testing.T) {
	description := describe(t, source{app: "type T = core.A", core: "type A struct{}"}.api(t))
	// The released type is renamed, and a new one takes its old name.
	next := source{app: "type T = core.B; func New(core.A) T", core: "type A []int; type B struct{}; func (*B) M()"}.api(t)

	added := next.Compare(description).Added
	want := "@app/internal/core.A.M: pointer method ()\n" +
		"@app/internal/core.A_: []int\n" +
		"app.New: func(@app/internal/core.A_) @app/internal/core.A\n"
	if added.String() != want {
		t.Fatalf("added:\n%swant:\n%s", added, want)
	}
	if got := added.Methods("@app/internal/core.A"); !slices.Equal(got, []string{"M"}) {
		t.Errorf("the added methods are %q, want M", got)
	}

	maps.Copy(description, added)
	if report := next.Compare(description); len(report.Broken)+len(report.Added) > 0 {
		t.Errorf("the extended description still differs: %+v", report)
	}
}

func TestEntryThatNothingLeadsTo(t *testing.T) {
	broken := app("").api(t).Compare(Description{"@app.T": "struct"}).Broken
	if len(broken) != 1 {
		t.Errorf("got %q, want one message", broken)
	}
}

func TestLoad(t *testing.T) {
	dir := t.TempDir()
	for name, code := range map[string]string{
		"go.mod":                    "module m\ngo 1.26\n",
		"app/app.go":                `package app; import "m/app/internal/core"; type T = core.U`,
		"app/internal/core/core.go": `package core; type U []error; func Unreachable() {}`,
		"other/other.go":            `package other; import "m/app"; var V app.T`,
		"tool/main.go":              `package main; func main() {}; func Unimportable() {}`,
	} {
		file := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(file, []byte(code), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	api, err := Load(dir, "m")
	if err != nil {
		t.Fatal(err)
	}
	want := "@app/internal/core.U: []error\napp.T: type @app/internal/core.U\nother.V: var @app/internal/core.U\n"
	if got := describe(t, api).String(); got != want {
		t.Errorf("got:\n%swant:\n%s", got, want)
	}
}
