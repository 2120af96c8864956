package layoutedit

import (
	"slices"

	"kangentic/gitboard/layout"
	"kangentic/schema"
)

// ErrProposed says that an edit is in kangentic.json, and takes effect only when a person applies it.
var ErrProposed = schema.Unapproved.Errorf("",
	"the edit is written to %s but not in force, since it changes permissions, a pipeline or what runs; "+
		"ask a person to run %s", schema.LayoutFile, schema.OpApply.Action())

// waitsForPerson reports whether an agent's edit changes what agents may do or a pipeline, or puts
// to a new use something that was approved. What is not approved is skipped anyway.
func waitsForPerson(before, after schema.Layout, approved func(layout.Risk) bool) bool {
	return reusesApproval(before, after, approved) || changesPipeline(before, after) ||
		changesPermissions(before, after) || changesFinishing(before, after)
}

// finishing is what a column does with a card's finished work.
type finishing struct{ runChecks, land, autoLand bool }

func finishingOf(column schema.Column) finishing {
	return finishing{runChecks: column.RunChecks, land: column.Land, autoLand: column.AutoLand}
}

// changesFinishing is true if a column begins to check or land, or stops on a board that has checks.
func changesFinishing(before, after schema.Layout) bool {
	for _, column := range slices.Concat(before.Columns, after.Columns) {
		was := finishingOf(columnWithID(before, column.ID))
		is := finishingOf(columnWithID(after, column.ID))
		if was != is && (is != finishing{} || len(before.Checks) > 0) {
			return true
		}
	}
	return false
}

func reusesApproval(before, after schema.Layout, approved func(layout.Risk) bool) bool {
	known := layout.Risks(before)
	for _, risk := range layout.Risks(after) {
		// This is not Risk.Same: the description also says where the risk stands.
		if !slices.Contains(known, risk) && approved(risk) {
			return true
		}
	}
	return false
}

func changesPipeline(before, after schema.Layout) bool {
	if !slices.Equal(gatedOrder(before), gatedOrder(after)) {
		return true
	}
	return slices.ContainsFunc(after.Columns, func(column schema.Column) bool {
		return column.Stage != columnWithID(before, column.ID).Stage
	})
}

// gatedOrder lists the columns of a board that has a gate, since their order says what lies past it.
func gatedOrder(in schema.Layout) []schema.ColumnID {
	isGate := func(column schema.Column) bool { return column.Kind == schema.KindGate }
	if !slices.ContainsFunc(in.Columns, isGate) {
		return nil
	}
	var ids []schema.ColumnID
	for _, column := range in.Columns {
		ids = append(ids, column.ID)
	}
	return ids
}

func changesPermissions(before, after schema.Layout) bool {
	profiles := slices.Concat(before.Profiles, after.Profiles)
	for _, column := range after.Columns {
		if column.PermissionMode != columnWithID(before, column.ID).PermissionMode {
			return true
		}
		for _, profile := range profiles {
			if modeUnderProfile(before, profile.ID, column.ID) != modeUnderProfile(after, profile.ID, column.ID) {
				return true
			}
		}
	}
	return false
}

func modeUnderProfile(in schema.Layout, profileID string, column schema.ColumnID) schema.PermissionMode {
	profile := first(in.Profiles, func(p schema.Profile) bool { return p.ID == profileID })
	mode := profile.Columns[column].PermissionMode
	if !mode.Set {
		return columnWithID(in, column).PermissionMode
	}
	if mode.Value == nil {
		return ""
	}
	return *mode.Value
}
