package mcp

import (
	"encoding/json"
	"slices"
	"testing"

	"kangentic/schema"
)

func adviserOf(set schema.ToolSet) adviser { return adviser{offered: namesOf(toolsOf(set))} }

func TestEveryEquivalentNamesAToolAndItsArguments(t *testing.T) {
	tools := slices.Concat(toolsOf(schema.KangenticTools), toolsOf(schema.KanbanTools))
	for _, e := range equivalents {
		index := slices.Index(namesOf(tools), e.tool)
		if index < 0 {
			t.Errorf("there is no tool %s", e.tool)
			continue
		}
		for _, argument := range slices.Concat(e.operands, []string{e.optionArgument}) {
			if argument != "" && tools[index].input.Properties[argument] == nil {
				t.Errorf("%s has no argument %s", e.tool, argument)
			}
		}
	}
}

func TestActionsAreWordedForTheToolSet(t *testing.T) {
	full := adviserOf(schema.KangenticTools)
	kanban := adviserOf(schema.KanbanTools)
	elsewhere := full
	elsewhere.project = "site"
	for _, test := range []struct {
		adviser adviser
		action  schema.Action
		want    string
	}{
		{full, schema.OpBacklog.Action(), `kangentic_list_backlog`},
		{full, schema.OpShow.On("k3f9"), `kangentic_find_task {"id":"k3f9"}`},
		{kanban, schema.OpShow.On("k3f9"), `kanban_get_task {"task_id":"k3f9"}`},
		{elsewhere, schema.OpShow.On("k3f9"), `kangentic_find_task {"id":"k3f9","project":"site"}`},
		{full, schema.OpMove.On("k3f9", "COLUMN"), `kangentic_move_task {"column":"COLUMN","taskId":"k3f9"}`},
		{full, schema.OpPullRequest.On("k3f9").With("link", "NUMBER"), `kangentic_link_pr {"prUrl":"NUMBER","taskId":"k3f9"}`},
		{kanban, schema.OpList.Action().With("all", ""), `kanban_search_tasks`},
		{kanban, schema.OpLayout.Action(), "`kangentic layout` (a shell command)"},
		{full, schema.OpLayout.Action().With("json", ""), "`kangentic layout --json` (a shell command)"},
		{full, schema.OpSpawn.On("k3f9"), "`kangentic spawn k3f9` (a shell command)"},
		{full, schema.OpApply.Action(), "`kangentic apply` (a command for a person to run)"},
		{full, schema.OpPullRequest.On("k3f9"), "`kangentic pr k3f9` (a command for a person to run)"},
	} {
		if got := test.adviser.problem(schema.Errorf("%s", test.action)).Message; got != test.want {
			t.Errorf("%s in an error is %s, want %s", test.action, got, test.want)
		}
		if got := test.adviser.notice(schema.AboutTask.Infof("%s", test.action)).Text; got != test.want {
			t.Errorf("%s in a notice is %s, want %s", test.action, got, test.want)
		}
	}
}

func TestAForbiddenActionIsNeverATool(t *testing.T) {
	err := schema.Forbidden.Errorf("", "ask them to run %s", schema.OpDelete.On("k3f9"))
	got, jsonErr := json.Marshal(adviserOf(schema.KangenticTools).problem(err))
	if jsonErr != nil {
		t.Fatal(jsonErr)
	}
	want := "{\"error\":\"ask them to run `kangentic delete k3f9` (a command for a person to run)\"," +
		`"kind":"forbidden","next":[{"op":"delete","task":"k3f9","command":"kangentic delete k3f9","forPerson":true}]}`
	if string(got) != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
