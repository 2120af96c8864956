package adapters

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"kangentic/schema"
)

var update = flag.Bool("update", false, "rewrite the tables in docs/agents.md")

func TestDocsTables(t *testing.T) {
	const page = "../docs/agents.md"
	data, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	text := string(data)
	for name, content := range map[string]string{
		"capabilities": table(capabilityRow, "Real CLI tested", "Hooks", "Later messages", "Resume", "History", "Model", "Effort", "Plan exit", "Conditions", "Board tools"),
		"programs":     table(programRow, "CLI", "Program", "Install"),
		"profiles":     table(profileRow, "Sessions", "A script's calls", "`authorize`"),
		"setup":        table(setupRow, "`mcp install`"),
		"permissions":  table(permissionRow, "`plan`", "`dontAsk`", "`default`", "`acceptEdits`", "`auto`", "`bypassPermissions`"),
	} {
		start, end := "<!-- generated: "+name+" -->\n", "<!-- end -->"
		before, rest, _ := strings.Cut(text, start)
		_, after, found := strings.Cut(rest, end)
		if !found {
			t.Fatalf("%s has no place for the table of %s", page, name)
		}
		text = before + start + content + end + after
	}
	switch {
	case text == string(data):
	case !*update:
		t.Errorf("%s is out of date; run: go test ./adapters -run DocsTables -update", page)
	default:
		if err := os.WriteFile(page, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func table(row func(Capabilities) []string, headings ...string) string {
	line := func(first string, cells []string) string {
		return "| " + first + " | " + strings.Join(cells, " | ") + " |\n"
	}
	text := line("Agent", headings) + line("---", slices.Repeat([]string{"---"}, len(headings)))
	for _, adapter := range builtins() {
		caps := adapter.Capabilities()
		text += line(code(string(caps.Name)), row(caps))
	}
	return text
}

func code(words ...string) string {
	return "`" + strings.ReplaceAll(strings.Join(words, " "), "|", `\|`) + "`"
}

func capabilityRow(caps Capabilities) []string {
	mark := map[bool]string{true: "yes", false: "-"}
	tested, messages, plan := map[bool]string{true: "yes", false: "**no**"}[caps.tested], mark[!caps.OneTurn], mark[caps.planExit]
	if caps.MidTurn {
		messages += ", also mid-turn"
	}
	if caps.planApproval {
		plan += ", also automatic"
	}
	return []string{
		tested, mark[caps.Hooks], messages, mark[caps.Resume], mark[caps.History != ""],
		mark[caps.model], mark[caps.effort], plan, mark[caps.oneShot != nil],
		map[ToolAccess]string{ToolsNone: "-", ToolsAsked: "yes, may ask", ToolsAllowed: "yes"}[caps.Tools],
	}
}

func profileRow(caps Capabilities) []string {
	list := func(offered func(schema.Access) bool) string {
		var names []string
		for _, access := range schema.Accesses() {
			if offered(access) {
				names = append(names, code(string(access)))
			}
		}
		return cmp.Or(strings.Join(names, ", "), "-")
	}
	return []string{
		list(func(access schema.Access) bool { return caps.Hooks && caps.Enforces(access) }),
		list(func(access schema.Access) bool { _, offered := caps.callUnder(access); return offered }),
		map[bool]string{true: "yes", false: "-"}[caps.Release != ""],
	}
}

func programRow(caps Capabilities) []string {
	programs := code(caps.binary)
	for _, alias := range caps.aliases {
		programs += ", " + code(alias)
	}
	return []string{caps.DisplayName, programs, code(caps.install)}
}

func setupRow(caps Capabilities) []string {
	setup := caps.ToolsSetup
	switch {
	case setup.Add != nil:
		return []string{"Runs " + code(caps.AddToolsCommand())}
	case setup.File != "":
		return []string{"Prints an entry for " + code(setup.File)}
	}
	return []string{"Refuses: it takes no MCP server"}
}

func permissionRow(caps Capabilities) (cells []string) {
	for _, asked := range schema.PermissionModes() {
		mode, err := nearestMode(caps, asked)
		args := caps.permissions[mode]
		switch {
		case err != nil:
			cells = append(cells, "refused")
		case mode != asked:
			cells = append(cells, fmt.Sprintf("as %s", mode))
		case len(args) == 0:
			cells = append(cells, "no option")
		case caps.permissionEnv != "":
			cells = append(cells, code(caps.permissionEnv+"="+args[0]))
		default:
			cells = append(cells, code(args...))
		}
	}
	return cells
}
