package review

import (
	"strings"
	"testing"

	"kangentic/gitboard/home"
)

func TestConcerns(t *testing.T) {
	board := func(column, rest string) layoutFiles {
		return layoutFiles{team: []byte(`{"version": 1, "columns": [{"id": "w", "name": "Work"` + column + `}]` + rest + `}`)}
	}
	mode := func(name string) string { return `, "permissionMode": ` + name }
	profile := func(name string) string {
		return `, "profiles": [{"id": "p", "name": "P", "columns": {"w": {"permissionMode": ` + name + `}}}]`
	}
	script := func(keys string) layoutFiles {
		return board(`, "automations": {"onEnter": [{"name": "S", "type": "run_script", "script": "x"`+keys+`}]}`, "")
	}
	masked := func(files layoutFiles) layoutFiles {
		files.local = []byte(`{"columns": [{"id": "w", "permissionMode": "plan"}]}`)
		return files
	}
	const inProfile = `wider permissions in column "Work" with profile "P": `
	for name, c := range map[string]struct {
		before, after layoutFiles
		want          string
	}{
		"a narrower mode":    {board(mode(`"auto"`), ""), board(mode(`"plan"`), ""), ""},
		"a mode is unset":    {board(mode(`"plan"`), ""), board("", ""), `wider permissions in column "Work": from plan to each person's default`},
		"a new profile":      {board(mode(`"plan"`), ""), board(mode(`"plan"`), profile(`"default"`)), inProfile + "from plan to default"},
		"a profile resets":   {board(mode(`"plan"`), ""), board(mode(`"plan"`), profile(`null`)), inProfile + "from plan to each person's default"},
		"a profile goes":     {board(mode(`"auto"`), profile(`"plan"`)), board(mode(`"auto"`), ""), inProfile + "from plan to auto"},
		"under a local file": {masked(board("", "")), masked(board(mode(`"auto"`), "")), `wider permissions in column "Work": from each person's default to auto`},
		"switched off":       {script(""), script(`, "enabled": false`), ""},
		"switched on":        {script(`, "enabled": false`), script(""), `changed script "S" in column "Work", on enter (now switched on)`},
		"a guard goes":       {script(`, "maxRuns": 1`), script(""), `changed script "S" in column "Work", on enter`},
		"a new id": {
			board(`, "id": "old", "planApproval": "automatic"`, ""), board(`, "planApproval": "automatic"`, ""),
			"needs approval: plans in Work are approved automatically",
		},
		"the base branch holds the board": {
			board("", ""), board("", `, "defaultBaseBranch": "dev"`),
			`the board moves from the default branch to branch "dev": tasks are shared there, and so is the layout that teammates trust`,
		},
	} {
		var report Report
		report.compareLayouts(home.Board{}, c.before, c.after)
		var got []string
		for _, concern := range report.Concerns {
			got = append(got, concern.Summary)
		}
		if strings.Join(got, "\n") != c.want || len(report.Layout) == 0 {
			t.Errorf("%s: got %q and %q, want %q", name, got, report.Layout, c.want)
		}
	}
}
