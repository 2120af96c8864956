package schema

import (
	"fmt"

	"kangentic/schema/internal/jsontree"
)

// Template names a layout that a new board can start from.
type Template string

// The default template has the desktop app's columns. The pipeline one moves cards by verdicts, and autopilot also
// checks and lands their work.
const (
	TemplateDefault   Template = "default"
	TemplateMinimal   Template = "minimal"
	TemplatePipeline  Template = "pipeline"
	TemplateAutopilot Template = "autopilot"
)

// Templates lists every template, the default first.
func Templates() []Template {
	return []Template{TemplateDefault, TemplateMinimal, TemplatePipeline, TemplateAutopilot}
}

// NewLayoutFile returns the content of a new kangentic.json. An empty boardBranch is left out.
func NewLayoutFile(template Template, boardBranch Branch) ([]byte, error) {
	if boardBranch != "" && !boardBranch.Valid() {
		return nil, fmt.Errorf("%q is not a branch name; name the branch that will hold the board", boardBranch)
	}
	executing := Column{Name: "Executing", Icon: "square-terminal", Color: defaultColumnColor, AutoSpawn: true}
	var columns []Column
	switch template {
	case TemplateMinimal:
		columns = []Column{systemColumn(RoleTodo), executing, systemColumn(RoleDone)}
	case TemplatePipeline:
		columns = pipelineColumns()
	case TemplateAutopilot:
		columns = autopilotColumns()
	case TemplateDefault:
		columns = []Column{
			systemColumn(RoleTodo),
			{
				Name: "Planning", Icon: "map", Color: "#8b5cf6", AutoSpawn: true,
				PermissionMode: PermissionPlan, PlanExitTarget: executing.Name,
			},
			executing,
			reviewColumn(),
			testingColumn(),
			mergeColumn(),
			systemColumn(RoleDone),
		}
	default:
		return nil, fmt.Errorf("there is no template %q; use %s", template, alternatives(Templates()))
	}
	for i := range columns {
		columns[i].ID = deriveColumnID(columns[i].Name)
	}
	return jsontree.MarshalFile(Layout{Version: 1, BoardBranch: boardBranch, Columns: columns})
}

func pipelineColumns() []Column {
	requirements := systemColumn(RoleTodo)
	requirements.Name = "Requirements"
	requirements.Stage = Stage{Kind: KindGate, OnSuccess: "In Progress"}
	return []Column{
		requirements,
		{
			Name: "In Progress", Description: "Do the task, and commit the work.",
			Icon: "square-terminal", Color: defaultColumnColor, AutoSpawn: true,
			Stage: Stage{Kind: KindAgent, OnSuccess: "Testing", OnFailure: "Requirements"},
		},
		{
			Name: "Testing",
			Description: "Another agent has done the task on this branch. " +
				"Run the tests and check its work against the task, but do not mend it.",
			Icon: "flask-conical", Color: "#06b6d4", AutoSpawn: true,
			SessionTarget: TargetIsolated, SessionSpawnStrategy: SpawnAlwaysNew,
			Stage: Stage{Kind: KindAgent, OnSuccess: "Review", OnFailure: "In Progress"},
		},
		{
			Name: "Review", Icon: "code", Color: "#f59e0b",
			Stage: Stage{Kind: KindGate, OnSuccess: "Done", OnFailure: "In Progress"},
		},
		systemColumn(RoleDone),
	}
}

func systemColumn(role Role) Column {
	if role == RoleTodo {
		return Column{Name: "To Do", Role: role, Icon: "layers", Color: "#6b7280"}
	}
	return Column{Name: "Done", Role: role, Icon: "circle-check-big", Color: "#10b981"}
}
