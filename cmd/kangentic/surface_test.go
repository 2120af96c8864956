package main

import (
	"encoding/json"
	"flag"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"kangentic/cmd/internal/cli"
	"kangentic/cmd/internal/scripttest"
)

var update = flag.Bool("update", false, "add new names to the lists in testdata/frozen")

// surfacePath lists what programs may rely on. A line is never removed.
const surfacePath = "../../testdata/frozen/surface.list"

// TestCompatibility runs the scripts that open frozen repositories. They have the commands
//
//	fields NAME PROGRAM ARG...   run it, and note each field of the JSON that it prints
//	tools, routes                note the tools of a list, or the routes of an OpenAPI document, on stdout
//	promised                     compare all that, and the commands and flags, with the list
func TestCompatibility(t *testing.T) {
	found, params := surface{}, scripttest.Params("frozen")
	found.addCommand(cli.Commands())
	read := func(ts *testscript.TestScript) (document node) {
		ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &document.value))
		return document
	}
	for name, do := range map[string]func(*testscript.TestScript, []string){
		"fields": func(ts *testscript.TestScript, args []string) {
			ts.Check(ts.Exec(args[1], args[2:]...))
			found.addFields("json "+args[0]+" ", read(ts))
		},
		"tools":    func(ts *testscript.TestScript, _ []string) { found.addTools(read(ts)) },
		"routes":   func(ts *testscript.TestScript, _ []string) { found.addRoutes(read(ts)) },
		"promised": func(ts *testscript.TestScript, _ []string) { found.compare(ts) },
	} {
		params.Cmds[name] = func(ts *testscript.TestScript, _ bool, args []string) { do(ts, args) }
	}
	testscript.Run(t, params)
}

// node is any part of a JSON document.
type node struct{ value any }

func (n node) members() map[string]node {
	object, _ := n.value.(map[string]any)
	members := map[string]node{}
	for key, value := range object {
		members[key] = node{value}
	}
	return members
}

func (n node) at(path ...string) node {
	for _, key := range path {
		n = n.members()[key]
	}
	return n
}

func (n node) items() (items []node) {
	list, _ := n.value.([]any)
	for _, value := range list {
		items = append(items, node{value})
	}
	return items
}

func (n node) text() string {
	text, _ := n.value.(string)
	return text
}

type surface map[string]bool

func (s surface) addCommand(command *cobra.Command) {
	if command.Hidden {
		return
	}
	path := "command " + command.CommandPath()
	s[path] = true
	for _, alias := range command.Aliases {
		s[path+" as "+alias] = true
	}
	command.LocalFlags().VisitAll(func(f *pflag.Flag) {
		s[path+" --"+f.Name] = true
		if f.Shorthand != "" {
			s[path+" -"+f.Shorthand] = true
		}
	})
	for _, inner := range command.Commands() {
		s.addCommand(inner)
	}
}

func (s surface) addFields(path string, n node) {
	for _, item := range n.items() {
		s.addFields(path+"[]", item)
	}
	for key, member := range n.members() {
		s[path+"."+key] = true
		s.addFields(path+"."+key, member)
	}
}

func (s surface) addSchema(path string, schema node) {
	if items := schema.at("items"); items.value != nil {
		s.addSchema(path+"[]", items)
	}
	for key, property := range schema.at("properties").members() {
		s[path+"."+key] = true
		s.addSchema(path+"."+key, property)
	}
}

func (s surface) addTools(list node) {
	for _, tool := range list.at("tools").items() {
		name := "tool " + tool.at("name").text()
		s[name] = true
		s.addSchema(name+" ", tool.at("inputSchema"))
	}
}

func (s surface) addRoutes(document node) {
	const mediaType = "application/json"
	for name, schema := range document.at("components", "schemas").members() {
		s.addSchema("schema "+name+" ", schema)
	}
	for path, methods := range document.at("paths").members() {
		for method, operation := range methods.members() {
			route := "route " + strings.ToUpper(method) + " " + path
			s[route] = true
			for _, parameter := range operation.at("parameters").items() {
				s[route+" ?"+parameter.at("name").text()] = true
			}
			s.addSchema(route+" body ", operation.at("requestBody", "content", mediaType, "schema"))
			for status, response := range operation.at("responses").members() {
				s.addSchema(route+" "+status+" ", response.at("content", mediaType, "schema"))
			}
		}
	}
}

func (s surface) compare(ts *testscript.TestScript) {
	list, err := os.ReadFile(surfacePath)
	ts.Check(err)
	unlisted := maps.Clone(s)
	var gone []string
	for line := range strings.Lines(string(list)) {
		name := strings.TrimSpace(line)
		delete(unlisted, name)
		if !s[name] {
			gone = append(gone, name)
		}
	}
	switch {
	case len(gone) > 0:
		ts.Fatalf("programs may rely on these, and they are gone:\n%s", strings.Join(gone, "\n"))
	case *update:
		ts.Check(os.WriteFile(surfacePath, []byte(strings.Join(slices.Sorted(maps.Keys(s)), "\n")+"\n"), 0o644))
	case len(unlisted) > 0:
		ts.Fatalf("these are new; `go test ./cmd/kangentic -run TestCompatibility -update` lists them:\n%s", strings.Join(slices.Sorted(maps.Keys(unlisted)), "\n"))
	}
}
