package layoutedit

import (
	"encoding/json"
	"testing"

	"kangentic/gitboard/layout"
	"kangentic/schema"
)

func TestWhichEditsOfAnAgentWaitForAPerson(t *testing.T) {
	script := func(text string) []schema.Automation {
		row := schema.Automation{Name: "Run", Type: schema.AutomationRunScript, Enabled: true}
		row.Script = text
		return []schema.Automation{row}
	}
	board := func() schema.Layout {
		in := schema.Layout{Columns: []schema.Column{{ID: "build", Name: "Build"}, {ID: "review", Name: "Review"}}}
		in.Columns[0].Automations.OnEnter = script("make test")
		return in
	}
	approved := layout.Risks(board())[0].Same
	nothing := func(*schema.Layout) {}
	gate := func(in *schema.Layout) { in.Columns[1].Kind = schema.KindGate }
	swap := func(in *schema.Layout) { in.Columns[0], in.Columns[1] = in.Columns[1], in.Columns[0] }
	profile := func(settings schema.ProfileColumn) func(*schema.Layout) {
		return func(in *schema.Layout) {
			in.Profiles = []schema.Profile{{ID: "fast", Columns: map[schema.ColumnID]schema.ProfileColumn{"build": settings}}}
		}
	}
	plan := schema.ProfileColumn{PermissionMode: schema.Override[schema.PermissionMode]{Set: true, Value: new(schema.PermissionPlan)}}

	for _, c := range []struct {
		name        string
		setUp, edit func(*schema.Layout)
		waits       bool
	}{
		{"rename", nothing, func(in *schema.Layout) { in.Columns[1].Name = "Check" }, false},
		{"reorder", nothing, swap, false},
		{"reorder around a gate", gate, swap, true},
		{"add a gate", nothing, gate, true},
		{"limit a column", nothing, func(in *schema.Layout) { in.Columns[0].WIPLimit = 2 }, true},
		{"set a mode", nothing, func(in *schema.Layout) { in.Columns[0].PermissionMode = schema.PermissionPlan }, true},
		{"add a profile", nothing, profile(schema.ProfileColumn{}), false},
		{"add a profile with a mode", nothing, profile(plan), true},
		{"remove a profile with a mode", profile(plan), func(in *schema.Layout) { in.Profiles = nil }, true},
		{"add a new script", nothing, func(in *schema.Layout) { in.Columns[1].Automations.OnEnter = script("make lint") }, false},
		{"reuse an approved script", nothing, func(in *schema.Layout) { in.Columns[1].Automations.OnEnter = script("make test") }, true},
	} {
		before := board()
		c.setUp(&before)
		after := board()
		c.setUp(&after)
		c.edit(&after)
		if got := waitsForPerson(before, after, approved); got != c.waits {
			t.Errorf("%s: got %t", c.name, got)
		}
	}
}

func TestErrProposedSaysWhatToDo(t *testing.T) {
	notice := schema.NoticeOf(ErrProposed)
	if notice.Kind != schema.ErrorUnapproved || len(notice.Next) != 1 || notice.Next[0].Op != schema.OpApply {
		t.Errorf("got %#v", notice)
	}
}

func TestAnAutomationKeepsTheOrderOfItsKeys(t *testing.T) {
	row := schema.Automation{Name: `a "}"`, Type: schema.AutomationRunScript, Enabled: true}
	row.Script = "make"
	got, err := json.Marshal(Automation{Row: row, Column: "Build", On: schema.GroupEnter})
	want := `{"name":"a \"}\"","type":"run_script","script":"make","column":"Build","on":"onEnter","unapproved":false}`
	if err != nil || string(got) != want {
		t.Errorf("got %s and %v, want %s", got, err, want)
	}
}
