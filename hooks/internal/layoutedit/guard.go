package layoutedit

import (
	"errors"
	"slices"

	"kangentic/gitboard/layout"
	"kangentic/schema"
)

// ErrProposed says that an edit is in kangentic.json, and takes effect only when a person applies it.
var ErrProposed = errors.New("the edit is written to " + schema.LayoutFile + " but not in force, since it changes permissions, a pipeline or what runs; " +
	"ask a person to run `kangentic apply`")

// gatedOrder lists the columns of a board that has a gate, since their order says what lies past it.
func gatedOrder(in schema.Layout) (ids []schema.ColumnID) {
	if slices.ContainsFunc(in.Columns, func(c schema.Column) bool { return c.Kind == schema.KindGate }) {
		for _, column := range in.Columns {
			ids = append(ids, column.ID)
		}
	}
	return ids
}

func profileMode(in schema.Layout, profile string, column schema.ColumnID) schema.PermissionMode {
	mode := entryWhere(in.Profiles, func(p schema.Profile) bool { return p.ID == profile }).Columns[column].PermissionMode
	switch {
	case !mode.Set:
		return columnWithID(in, column).PermissionMode
	case mode.Value != nil:
		return *mode.Value
	}
	return ""
}

// waitsForPerson reports whether an agent's edit changes what agents may do or a pipeline, or puts
// to a new use something that was approved. What is not approved is skipped anyway.
func (s *Service) waitsForPerson(before, after schema.Layout) bool {
	known := layout.Risks(before)
	if slices.ContainsFunc(layout.Risks(after), func(risk layout.Risk) bool { return !slices.Contains(known, risk) && s.Layout.Approved(risk) }) {
		return true
	}
	if !slices.Equal(gatedOrder(before), gatedOrder(after)) {
		return true
	}
	for _, is := range after.Columns {
		was := columnWithID(before, is.ID)
		if is.PermissionMode != was.PermissionMode || is.Stage != was.Stage {
			return true
		}
		for _, profile := range slices.Concat(before.Profiles, after.Profiles) {
			if profileMode(before, profile.ID, is.ID) != profileMode(after, profile.ID, is.ID) {
				return true
			}
		}
	}
	return false
}
