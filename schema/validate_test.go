package schema

import (
	"os"
	"strings"
	"testing"
	"time"
)

func testValidator(t *testing.T) *Validator {
	t.Helper()
	v, err := NewValidator()
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func wantFindings(t *testing.T, findings []Finding, want string) {
	t.Helper()
	lines := make([]string, len(findings))
	for i, finding := range findings {
		lines[i] = finding.String()
	}
	if got := strings.Join(lines, "\n"); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestValidateLayout(t *testing.T) {
	v := testValidator(t)
	column := func(keys string) string {
		return `{"$schema": "x", "version": 1, "columns": [{"name": "To Do", "role": "todo"},` + "\n" +
			`{"id": "w", "name": "Work", ` + keys + "},\n" + `{"name": "Done", "role": "done"}]}`
	}
	row := func(group, keys string) string {
		return column(`"automations": {"` + group + `": [{"name": "R", ` + keys + `}]}`)
	}
	top := func(keys string) string { return strings.Replace(column(`"icon": null`), `"$schema": "x"`, keys, 1) }
	const inColumn, inRow = `kangentic.json:2: column "Work": `, `kangentic.json:2: column "Work", row "R": `
	for _, c := range []struct{ team, local, want string }{
		{team: column(`"future": [1], "role": null, "permissionStrategy": "dangerously-skip"`)},
		{team: row("onTurnEnd", `"type": "notify", "condition": {"text": {"from": "user", "patterns": "a"}}, "future": 1`)},
		{team: column(`"permissionMode": "Plan"`), want: `kangentic.json:2: warning: column "Work": permissionMode is "Plan"; the usual spelling is "plan"`},
		{team: row("onEnter", `"type": "beam", "condition": {"x": 1}`), want: `kangentic.json:2: warning: column "Work", row "R": type "beam" is unknown; skipped`},
		{
			team: column(`"automations": {"onMoon": 1}`),
			want: `kangentic.json:2: warning: column "Work": automations group "onMoon" is not onEnter, onTurnEnd or onExit; its rows never run`,
		},
		{team: column(`"autoSpawn": "yes"`), want: inColumn + `autoSpawn is "yes"; write true or false`},
		{team: column(`"permissionMode": "yolo"`), want: inColumn + `permissionMode is "yolo"; use plan, dontAsk, default, acceptEdits, auto or bypassPermissions`},
		{team: column(`"sessionTarget": 1`), want: inColumn + `sessionTarget is 1; use main or isolated`},
		{team: column(`"color": "red"`), want: inColumn + `color is "red"; write a hex color such as #3b82f6`},
		{team: column(`"planExitTarget": "Nowhere"`), want: inColumn + `planExitTarget "Nowhere" is not a column; ignored`},
		{team: column(`"automations": {"onExit": {}}`), want: inColumn + `automations.onExit is an object; write a list`},
		{team: column(`"automations": {"onExit": [{"type": "notify"}]}`), want: `kangentic.json:2: column "Work", row 1 of onExit: it has no name; add one`},
		{team: row("onEnter", `"type": "move_to_column"`), want: inRow + `type is "move_to_column"; that works only under onTurnEnd, so move the row there`},
		{team: row("onExit", `"type": "notify", "finalLine": "a"`), want: inRow + `finalLine is "a"; it guards only under onTurnEnd, so move the row there or remove the key`},
		{team: row("onTurnEnd", `"type": "notify", "condition": {"moon": 1}`), want: inRow + `condition cannot hold "moon"; use agent, checks or text`},
		{team: row("onTurnEnd", `"type": "notify", "condition": {}`), want: inRow + `this version cannot read the condition; the row is switched off`},
		{team: row("onTurnEnd", `"type": "notify", "filter": {"labels": [1]}`), want: inRow + `item 1 of filter.labels is 1; write text`},
		{team: row("onTurnEnd", `"type": "move_to_column", "targetColumn": "X"`), want: inRow + `targetColumn "X" is not a column; the row is switched off`},
		{team: row("onExit", `"type": "run_script", "timeoutMinutes": 1e999999999`), want: inRow + `timeoutMinutes is 1e999999999; write at most 120`},
		{team: row("onExit", `"type": "webhook", "headers": {"a/b %~": 1}`), want: inRow + `headers.a/b %~ is 1; write text`},
		{team: top(`"boardBranch": "a b"`), want: `kangentic.json:1: boardBranch "a b" is not a branch name; ignored`},
		{team: top(`"shortcuts": [{"label": "S", "command": " "}]`), want: `kangentic.json:1: shortcut "S": command is " "; write some text`},
		{
			team: top(`"profiles": [{"id": "p", "name": "P", "columns": {"w": {"autoSpawn": 1}}}]`),
			want: `kangentic.json:1: profile "P", column "w": autoSpawn is 1; write true or false`,
		},
		{
			team: top(`"profiles": [{"id": "p", "name": "P"}, {"id": "p", "name": "Q"}]`),
			want: `kangentic.json:1: profile "Q": it needs a name and an id of its own; skipped`,
		},
		{team: `{"columns": [{"name": "A"}]}`, want: `kangentic.json:1: the file has no version; add "version": 1`},
		{team: column(`"icon": "a"`), local: `{"columns": [{"id": "w", "color": null}]}`},
		{
			team: column(`"icon": "a"`), local: `{"columns": [{"id": "gone"}]}`,
			want: `kangentic.local.json:1: column 1 has no name, and no id of a team column; skipped`,
		},
		{
			team: column(`"icon": "a"`), local: `{"columns": [{"id": "w", "name": "Done"}]}`,
			want: `kangentic.local.json:1: two columns are named "Done", ignoring case; rename one (until then kangentic.json applies alone)`,
		},
		{
			team: column(`"planExitTarget": "Mine"`), local: `{"columns": [{"name": "Mine", "archived": 1}]}`,
			want: inColumn + `planExitTarget "Mine" is not a column; ignored` + "\n" + `kangentic.local.json:1: column "Mine": archived is 1; write true or false`,
		},
	} {
		wantFindings(t, v.Layout([]byte(c.team), []byte(c.local)), c.want)
	}
}

func TestValidatePassesWhatIsReadCorrectly(t *testing.T) {
	v := testValidator(t)
	initial, err := NewLayoutFile(TemplateDefault, "main")
	if err != nil {
		t.Fatal(err)
	}
	wantFindings(t, v.Layout(initial, nil), "")
	for _, name := range []string{"current", "legacy"} {
		data, err := os.ReadFile("testdata/layout/" + name + ".json")
		if err != nil {
			t.Fatal(err)
		}
		for _, finding := range v.Layout(data, nil) {
			if finding.Severity == SeverityError {
				t.Errorf("%s: %s", name, finding)
			}
		}
	}
	for _, kind := range constantsByType(t)["EventKind"] {
		event := Event{
			Kind: EventKind(kind), Task: "12345678", Title: "null", To: "1.0", Text: "true", After: NewTaskID(), Labels: []Label{"1"},
			File: "a.txt", Content: HashContent(nil), Priority: PriorityLow, Actor: ActorAgent, At: time.Now(), ID: NewEventID(),
			Attempt: NewTaskID(),
		}
		wantFindings(t, v.ChangeFile("f", ChangeFiles(AppendEvents(nil, []Event{event}))[0]), "")
	}
}

func TestValidateChangeFile(t *testing.T) {
	v := testValidator(t)
	const start = "format: 1\n---\ntask: k3f9x2ab\nid: a\n"
	const at = "at: 2026-01-01T00:00:00Z\n"
	for file, want := range map[string]string{
		start + at + "event: created\ntitle: 12\nfuture: [a]\n":  "",
		"\ufeffformat: 1\r\n---\r\nevent: beamed\r\nto: [a]\r\n": `f:3: warning: this version does not know the event "beamed", and skips it`,
		start + "event: deleted\nat: today\n":                    `f:6: at is "today"; write a time such as 2026-01-31T09:30:00.000Z`,
		start + at + "event: prioritized\npriority: asap\n":      `f:7: priority is "asap"; use none, low, medium, high or urgent`,
		start + at + "event: created\n":                          `f:3: it has no title; add one`,
		start + at + "event: labeled\nlabels: a\n":               `f:7: labels is "a"; write a list`,
		start + at + "event: moved\n":                            `f:3: the move names no column`,
		start + at:                                               "f:3: the document has no `event` key",
		start + "<<<<<<< HEAD\n":                                 `f:5: it holds git's conflict markers`,
		start + "a: &a [b]\nc: *a\n":                             `f:6: YAML aliases are not allowed`,
		"format: 99\n---\nevent: created\n":                      `f: it has format 99 and this build reads up to 1; upgrade kangentic`,
	} {
		wantFindings(t, v.ChangeFile("f", []byte(file)), want)
	}
}
