package layoutedit

import (
	"slices"
	"strings"

	"kangentic/schema"
)

// first returns the first entry that matches, or the zero value.
func first[T any](entries []T, matches func(T) bool) T {
	if at := slices.IndexFunc(entries, matches); at >= 0 {
		return entries[at]
	}
	var none T
	return none
}

func sameName(a, b string) bool { return strings.EqualFold(strings.TrimSpace(a), strings.TrimSpace(b)) }

// columnWithID returns the zero Column if there is none.
func columnWithID(in schema.Layout, id schema.ColumnID) schema.Column {
	return first(in.Columns, func(column schema.Column) bool { return column.ID == id })
}

func hasColumn(in schema.Layout, id schema.ColumnID) bool { return columnWithID(in, id).ID != "" }

func automationsOf(column schema.Column) []Automation {
	var rows []Automation
	for group, row := range column.Automations.All() {
		rows = append(rows, Automation{Row: row, Column: column.Name, On: group})
	}
	return rows
}

// rowNamed returns the zero Automation if there is none.
func rowNamed(column schema.Column, name string) Automation {
	return first(automationsOf(column), func(a Automation) bool { return sameName(a.Row.Name, name) })
}

func hasRow(column schema.Column, name string) bool { return rowNamed(column, name).On != "" }

// automationsKey is the key of a column that holds its rows.
const automationsKey = "automations"

// hasLocalRows reports whether the local file replaces a column's rows.
func hasLocalRows(column schema.Column) bool {
	return slices.Contains(column.LocalKeys, automationsKey)
}

// shortcutNamed takes a label or an id. It returns the zero Shortcut if there is none.
func shortcutNamed(shortcuts []schema.Shortcut, name string) schema.Shortcut {
	if name == "" {
		return schema.Shortcut{}
	}
	return first(shortcuts, func(s schema.Shortcut) bool { return s.ID == name || sameName(s.Label, name) })
}

func hasShortcut(in schema.Layout, name string) bool {
	return shortcutNamed(in.Shortcuts, name).Label != ""
}
