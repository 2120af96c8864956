package schema

// reviewInstructions go to an agent that did not write the work and cannot change it.
const reviewInstructions = "Another agent has done this task on this branch. " +
	"Review its work, committed or not, against the task and {{baseBranch}}. " +
	"Leave each finding on its line with the tool kangentic_add_line_comment; without that tool, list them as FILE:LINE. " +
	"Do not repeat what kangentic_get_review_threads already shows. " +
	"Do not edit files, and do not move the card. End with a short summary."

// reviewerRow replaces the opening prompt, which would otherwise ask the reviewer to do the task again.
func reviewerRow() Automation {
	return Automation{
		Name: "Reviewer's prompt", Type: AutomationSpawnAgent, Enabled: true,
		AutomationFields: AutomationFields{
			PromptTemplate: "{{task_xml}}{{workflow_xml}}{{attachments}}\n\n" + reviewInstructions,
		},
	}
}

// reviewColumn uses dontAsk, not plan: that mode would have the reviewer draw up a plan and ask to carry it out.
func reviewColumn() Column {
	return Column{
		Name: "Code Review", Icon: "code", Color: "#f59e0b", AutoSpawn: true,
		PermissionMode: PermissionDontAsk, SessionTarget: TargetIsolated, SessionSpawnStrategy: SpawnAlwaysNew,
		Automations: Automations{OnEnter: []Automation{reviewerRow()}},
	}
}

func testingColumn() Column {
	return Column{Name: "Testing", Icon: "flask-conical", Color: "#06b6d4", RunChecks: true}
}

func mergeColumn() Column { return Column{Name: "Merge", Icon: "merge", Color: "#f97316", Land: true} }

// autopilotColumns take a card to the gate with no person. One approval there lands it.
func autopilotColumns() []Column {
	executing := Column{
		Name: "Executing",
		Description: "Do the task, and commit the work before your verdict, since only commits land. " +
			"If a review sent it back, mend what kangentic_get_review_threads shows, and resolve each thread.",
		Icon: "square-terminal", Color: defaultColumnColor, AutoSpawn: true,
		Stage: Stage{Kind: KindAgent, OnSuccess: "Code Review"},
	}
	review := reviewColumn()
	review.Description = "The verdict is failure only if something must change before the work lands."
	review.Stage = Stage{Kind: KindAgent, OnSuccess: "Testing", OnFailure: executing.Name}
	testing := testingColumn()
	testing.Stage = Stage{OnSuccess: "Approval", OnFailure: executing.Name}
	approval := Column{
		Name: "Approval", Icon: "hand", Color: "#8b5cf6",
		Stage: Stage{Kind: KindGate, OnSuccess: "Merge", OnFailure: executing.Name},
	}
	merge := mergeColumn()
	merge.AutoLand = true
	return []Column{systemColumn(RoleTodo), executing, review, testing, approval, merge, systemColumn(RoleDone)}
}
