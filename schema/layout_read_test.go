package schema

import (
	"encoding/json"
	"errors"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"kangentic/schema/internal/jsontree"
)

// teamFile puts columns between a To Do and a Done, on line 3.
func teamFile(columns string) string {
	return "{\"version\": 1, \"columns\": [\n{\"name\": \"To Do\", \"role\": \"todo\"},\n" + columns + ",\n{\"name\": \"Done\", \"role\": \"done\"}]}"
}

func withTopLevel(file, keys string) string { return strings.TrimSuffix(file, "}") + ", " + keys + "}" }

func layoutFixture(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile("testdata/layout/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

// readWarned reads a layout that must give exactly one warning with each fragment, in order.
func readWarned(t *testing.T, team, local string, fragments ...string) Layout {
	t.Helper()
	layout, warnings, err := ReadLayout([]byte(team), []byte(local))
	if err != nil {
		t.Fatal(err)
	}
	fragments = slices.DeleteFunc(fragments, func(s string) bool { return s == "" })
	if !slices.EqualFunc(warnings, fragments, func(w Warning, s string) bool { return strings.Contains(w.String(), s) }) {
		t.Errorf("warnings:\n got %q\nwant %q", warnings, fragments)
	}
	return layout
}

func requireSame[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("\n got %+v\nwant %+v", got, want)
	}
}

func layoutJSON[T any](t *testing.T, value T) string {
	t.Helper()
	data, err := jsontree.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// outline lists the columns as "name:role".
func outline(layout Layout) string {
	var names []string
	for _, column := range layout.Columns {
		names = append(names, strings.TrimSuffix(column.Name+":"+string(column.Role), ":"))
	}
	return strings.Join(names, ", ")
}

func TestReadLayoutReadsEveryKey(t *testing.T) {
	file := layoutFixture(t, "current.json")
	layout := readWarned(t, file, "")
	requireSame(t, layout.Columns[1], Column{
		ID: "c-plan", Name: "Plan", Color: "#ABC", AutoSpawn: true, PermissionMode: PermissionPlan,
		AgentOverride: "codex", ModelOverride: "Big Model", EffortOverride: "high", HandoffContext: true, MaxAgents: 2,
		SessionTarget: TargetIsolated, SessionSpawnStrategy: SpawnAlwaysNew, PlanApproval: PlanAutomatic, PlanExitTarget: "Build",
	})
	requireSame(t, layout.Columns[2].Automations.OnTurnEnd[1].Condition, Condition{
		Patterns: []TextPattern{{"*ship it*", false}, {"*do not*", true}}, FromUser: true, Agent: "They mean it",
	})
	requireSame(t, layout.Profiles[0].Columns["c-plan"], ProfileColumn{
		ModelOverride: Override[string]{true, new("small")}, EffortOverride: Override[string]{Set: true}, AutoSpawn: Override[bool]{true, new(false)},
	})
	requireSame(t, []string{layout.Todo().Name, layout.Done().Name}, []string{"Inbox", "Shipped"})

	written, err := jsontree.MarshalFile(layout)
	if err != nil {
		t.Fatal(err)
	}
	requireSame(t, string(written), file)

	var decoded Layout
	if err := json.Unmarshal(written, &decoded); err != nil {
		t.Fatal(err)
	}
	requireSame(t, decoded, layout)
}

func TestLayoutSavedOnWindows(t *testing.T) {
	file := layoutFixture(t, "current.json")
	windows := "\ufeff" + strings.ReplaceAll(file, "\n", "\r\n")
	requireSame(t, readWarned(t, windows, "\ufeff\r\n"), readWarned(t, file, ""))
	requireSame(t, LayoutDigest([]byte(windows)), LayoutDigest([]byte(file)))
	if LayoutDigest([]byte(file)) == LayoutDigest([]byte(strings.Replace(file, "make stop", "make Stop", 1))) {
		t.Error("an edit left the digest as it was")
	}
}

func TestBlankLayoutIsTheDefaultBoard(t *testing.T) {
	for _, blank := range []string{"", " \n", "\ufeff\r\n"} {
		requireSame(t, LayoutIsBlank([]byte(blank)), true)
		layout := readWarned(t, blank, "")
		requireSame(t, outline(layout), "To Do:todo, Planning, Executing, Code Review, Testing, Merge, Done:done")
		requireSame(t, layout.Canonical, false)
	}
	requireSame(t, LayoutIsBlank([]byte("{}")), false)
}

func TestUnreadableLayout(t *testing.T) {
	deep := func(depth int) string {
		return withTopLevel(teamFile(`{"name": "A"}`), `"x": `+strings.Repeat("[", depth-1)+strings.Repeat("]", depth-1))
	}
	readWarned(t, deep(maxLayoutDepth), "")
	for want, team := range map[string]string{
		`:3: JSON allows no trailing comma; remove it`: teamFile(`{"name": "A",}`),
		`:3: git left conflict markers`:                teamFile(`<<<<<<< HEAD`),
		`: the file is over 4 MiB`:                     teamFile(`{"name": "` + strings.Repeat("a", MaxLayoutBytes) + `"}`),
		`:4: values are nested over 64 deep`:           deep(maxLayoutDepth + 1),
		`:1: the file is not a JSON object`:            `[]`,
		`:1: the file has no version`:                  `{"columns": [{"name": "A"}]}`,
		`:1: version is not a whole number`:            `{"version": "1"}`,
		`:2: version is not a whole number`:            "{\n\"version\": 1.5}",
		`:1: the file has no list of columns`:          `{"version": 1}`,
		`:2: the file has no list of columns`:          "{\"version\": 1,\n\"columns\": []}",
		`:3: column 2 has no name`:                     teamFile(`"A"`),
		`:3: column 3 has no name`:                     teamFile(`{"name": "A"}, {"name": " "}`),
		`:3: two columns are named "a"`:                teamFile(`{"name": "A"}, {"name": "a"}`),
		`:3: columns "A" and "B" have the same id`:     teamFile(`{"id": "x", "name": "A"}, {"id": "x", "name": "B"}`),
		`:4: two actions are named "K"`:                withTopLevel(teamFile(`{"name": "A"}`), `"actions": [{"name": "K"}, {"name": "K"}]`),
		`:4: actions is not a list of objects`:         withTopLevel(teamFile(`{"name": "A"}`), `"actions": {}`),
		`:4: transitions is not a list of objects`:     withTopLevel(teamFile(`{"name": "A"}`), `"transitions": [1]`),
	} {
		_, _, err := ReadLayout([]byte(team), nil)
		var failure *layoutError
		if !errors.As(err, &failure) || !strings.HasPrefix(err.Error(), LayoutFile+want) {
			t.Errorf("got %v, want %s", err, LayoutFile+want)
		}
	}
}

func TestTopLevelKeys(t *testing.T) {
	const columns = `"columns": [{"name": "A", "role": "todo"}, {"name": "Z", "role": "done"}]`
	for _, c := range []struct{ keys, want, warning string }{
		{`"version": 3`, `{"version":3}`, "version 3 is newer"},
		{`"version": 1, "$schema": "x", "_modifiedBy": "y"`, `{"version":1}`, ""},
		{`"version": 1, "boardBranch": "--force"`, `{"version":1}`, `boardBranch "--force" is not a branch name`},
		{`"version": 1, "defaultBaseBranch": "a..b"`, `{"version":1}`, `defaultBaseBranch "a..b" is not a branch name`},
		{`"version": 1, "stopScript": 1`, `{"version":1}`, "stopScript is not text"},
		{`"version": 2, "transitions": []`, `{"version":2}`, "read only in version 1"},
		{`"version": 1, "shortcuts": {}`, `{"version":1}`, "shortcuts is not a list"},
		{`"version": 1, "shortcuts": [{"label": "L"}]`, `{"version":1}`, `shortcut "L": it needs a label and a command`},
		{`"version": 1, "shortcuts": [{"label": "L", "command": "c"}]`, `{"version":1,"shortcuts":[{"label":"L","icon":"zap","command":"c","display":"both"}]}`, ""},
		{`"version": 1, "profiles": 1`, `{"version":1}`, "profiles is not a list"},
		{`"version": 1, "profiles": [{"name": "P"}]`, `{"version":1}`, `profile "P": it needs`},
		{
			`"version": 1, "profiles": [{"id": "p", "name": "P", "columns": {"gone": {"permissionMode": "x", "planExitTarget": "z", "autoCommand": "y"}}}]`,
			`{"version":1,"profiles":[{"id":"p","name":"P","columns":{"gone":{"planExitTarget":"Z"}}}]}`, `profile "P", column "gone": permissionMode "x"`,
		},
	} {
		layout := readWarned(t, "{"+columns+", "+c.keys+"}", "", c.warning)
		layout.Columns = nil
		requireSame(t, strings.Replace(layoutJSON(t, layout), `,"columns":null`, "", 1), c.want)
	}
}

func TestLayoutTemplates(t *testing.T) {
	outlines := map[Template]string{
		TemplateDefault:   "To Do:todo, Planning, Executing, Code Review, Testing, Merge, Done:done",
		TemplateMinimal:   "To Do:todo, Executing, Done:done",
		TemplatePipeline:  "Requirements:todo, In Progress, Testing, Review, Done:done",
		TemplateAutopilot: "To Do:todo, Executing, Code Review, Testing, Approval, Merge, Done:done",
	}
	for _, template := range Templates() {
		data, err := NewLayoutFile(template, "trunk")
		if err != nil {
			t.Fatal(err)
		}
		head := "{\n  \"version\": 1,\n  \"boardBranch\": \"trunk\",\n  \"columns\": [\n    {\n      \"id\": \"14276a79-ed7a-53bc-bee8-44a35a4a6745\",\n"
		if template == TemplatePipeline {
			head = strings.Replace(head, "14276a79-ed7a-53bc-bee8-44a35a4a6745", "11fb140f-ce38-5106-a090-25ddf503c196", 1)
		}
		if !strings.HasPrefix(string(data), head) || !strings.HasSuffix(string(data), "}\n") {
			t.Errorf("%s is written as\n%s", template, data)
		}
		layout := readWarned(t, string(data), "")
		requireSame(t, outline(layout), outlines[template])
		requireSame(t, layout.Canonical, true)
		for _, column := range layout.Columns {
			finishes := column.RunChecks || column.Land
			requireSame(t, column.AutoSpawn, column.Role == "" && column.Kind != KindGate && !finishes)
			requireSame(t, column.PermissionMode == PermissionPlan && column.PlanExitTarget == "Executing", column.Name == "Planning")
		}
	}
	if _, err := NewLayoutFile("big", "main"); err == nil || !strings.Contains(err.Error(), "default, minimal, pipeline or autopilot") {
		t.Errorf("unknown template: %v", err)
	}
	if _, err := NewLayoutFile(TemplateDefault, "a b"); err == nil {
		t.Error("took an invalid branch")
	}
}

func BenchmarkReadLayout(b *testing.B) {
	data, err := NewLayoutFile(TemplateDefault, "main")
	if err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		if _, _, err := ReadLayout(data, nil); err != nil {
			b.Fatal(err)
		}
	}
}
