package schema

import (
	"fmt"
	"slices"

	"kangentic/schema/internal/jsontree"
)

// finishingJob is one of the things that the default board does with a task's finished work.
type finishingJob struct {
	// model is the default board's column for the job, and names are those under which a board may have it.
	model Column
	names []string
	// doneBy reports whether a column does the job already.
	doneBy func(Column) bool
	// change gives the job to a column, or says what of the team's own is in the way.
	change func(Column) (change ColumnChange, obstacle string)
}

func finishingJobs() []finishingJob {
	return []finishingJob{
		{
			model:  reviewColumn(),
			names:  []string{"Review"},
			doneBy: hasReviewer,
			change: reviewChange,
		},
		{
			model:  testingColumn(),
			names:  []string{"Test", "Tests"},
			doneBy: func(c Column) bool { return c.RunChecks },
			change: func(c Column) (ColumnChange, string) { return ColumnChange{RunChecks: To(true)}, ownAgentIn(c) },
		},
		{
			model:  mergeColumn(),
			doneBy: func(c Column) bool { return c.Land },
			change: func(c Column) (ColumnChange, string) { return ColumnChange{Land: To(true)}, ownAgentIn(c) },
		},
	}
}

// UpgradeLayout returns the team file with the default board's columns for review, checks and landing. It changes a
// column of that name only where the team has not given it another job, and says in kept which ones it left.
func UpgradeLayout(team []byte) (upgraded []byte, kept []string, err error) {
	var next Place // the jobs are taken from the right, so that a new column goes before those that follow it
	for _, job := range slices.Backward(finishingJobs()) {
		layout, _, err := ReadLayout(team, nil)
		if err != nil {
			return nil, nil, err
		}
		column, found := job.columnIn(layout)
		change, obstacle := job.change(column)
		switch {
		case !found:
			column = job.model
			team, err = addWholeColumn(team, column, next)
		case job.doneBy(column):
		case obstacle != "":
			kept = slices.Insert(kept, 0, fmt.Sprintf("column %q stays as it is, since %s", column.Name, obstacle))
		default:
			team, err = job.give(team, column.ID, change)
		}
		if err != nil {
			return nil, nil, err
		}
		if column.Role != RoleTodo {
			next = Place{Anchor: column.Name}
		}
	}
	return team, kept, nil
}

// columnIn finds the column that does the job, or else was made for it. Its id tells that after a rename too.
func (j finishingJob) columnIn(layout Layout) (Column, bool) {
	tests := []func(Column) bool{j.doneBy}
	for _, name := range append([]string{j.model.Name}, j.names...) {
		tests = append(tests,
			func(c Column) bool { return nameKey(c.Name) == nameKey(name) },
			func(c Column) bool { return c.ID == deriveColumnID(name) })
	}
	for _, test := range tests {
		if at := slices.IndexFunc(layout.Columns, test); at >= 0 {
			return layout.Columns[at], true
		}
	}
	return Column{}, false
}

func (j finishingJob) give(team []byte, id ColumnID, change ColumnChange) ([]byte, error) {
	team, err := EditColumn(team, id, change)
	rows := j.model.Automations.OnEnter
	if len(rows) == 0 || err != nil {
		return team, err
	}
	return editRows(team, id, func(_ *layoutEdit, column *columnDraft) error {
		groups := column.node.Ensure("automations", jsontree.Object, columnKeys())
		list := groups.Ensure(string(GroupEnter), jsontree.Array, nil)
		for _, row := range rows {
			putBeside(list, jsontree.From(row), nil, false)
		}
		return nil
	})
}

func addWholeColumn(team []byte, model Column, place Place) ([]byte, error) {
	return editLayout(team, func(e *layoutEdit) error {
		column := &columnDraft{name: model.Name}
		e.columns.identify(column)
		if e.columns.canonical {
			model.ID = column.id
		}
		column.node = jsontree.From(model)
		return e.placeColumn(column, place)
	})
}

func hasReviewer(column Column) bool {
	return slices.ContainsFunc(column.Automations.OnEnter, func(row Automation) bool {
		return row.Name == reviewerRow().Name
	})
}

// reviewChange keeps the column's agent, model and any permission mode.
func reviewChange(column Column) (change ColumnChange, obstacle string) {
	if column.PermissionMode == "" {
		change.PermissionMode = To(PermissionDontAsk)
	}
	change.SessionTarget = To(TargetIsolated)
	obstacle = ownJobIn(column)
	if obstacle == "" && !column.AutoSpawn {
		obstacle = "it is set to start no agent"
	}
	return change, obstacle
}

// ownJobIn says what the team has set a column to do, if anything.
func ownJobIn(column Column) string {
	switch {
	case column.Role != "":
		return "it has the role " + string(column.Role)
	case column.Kind != "":
		return "it is of the kind " + string(column.Kind)
	}
	for group, row := range column.Automations.All() {
		if needsAgent(group, row.Type) {
			return fmt.Sprintf("its automation %q already gives an agent work there", row.Name)
		}
	}
	return ""
}

// ownAgentIn is ownJobIn for a job that would leave the column without an agent.
func ownAgentIn(column Column) string {
	if job := ownJobIn(column); job != "" {
		return job
	}
	hasSettings := column.AgentOverride != "" || column.ModelOverride != "" || column.EffortOverride != "" ||
		column.PermissionMode != "" || column.SessionTarget == TargetIsolated
	if column.AutoSpawn && hasSettings {
		return "it has agent settings of its own"
	}
	return ""
}
