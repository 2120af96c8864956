package schema

import (
	"slices"

	"kangentic/schema/internal/jsontree"
)

// legacyRows returns the rows that a column gets from actions and from its autoCommand.
func (e *layoutEdit) legacyRows(column *columnDraft) []Automation {
	rows, _ := e.columns.readAutomations(e.reader(column.node), column)
	own := 0
	for _, row := range e.writtenRows(column) {
		if row.group == GroupEnter {
			own++
		}
	}
	return rows.OnEnter[own:]
}

// convertLegacyRows writes a column's legacy rows under onEnter, where they are read, and takes away their sources.
func (e *layoutEdit) convertLegacyRows(column *columnDraft) {
	rows := e.legacyRows(column)
	if len(rows) == 0 {
		return
	}
	e.writeOut(column)
	if len(e.writtenRows(column)) == 0 {
		column.node.Delete("autoCommand", "autoCommandMode")
	}
	list := groupList(column, GroupEnter)
	for _, row := range rows {
		list.Items = append(list.Items, jsontree.From(row))
	}
	// An action that gives no row stays, for a desktop app old enough to run it.
	converted := map[string]bool{}
	for _, action := range column.actions {
		converted[action.TextOf("name")] = len(e.rowReader(column).convertActions([]*jsontree.Node{action})) > 0
	}
	column.actions = nil
	transitions := e.root.Get("transitions")
	for _, transition := range transitions.Children() {
		names := transition.Get("actions")
		if names == nil || e.columns.byName[nameKey(transition.TextOf("to"))] != column {
			continue
		}
		names.Items = slices.DeleteFunc(names.Items, func(name *jsontree.Node) bool { return converted[name.Text] })
		if len(names.Items) == 0 {
			transitions.Remove(transition)
		}
	}
}

// raiseVersion makes the file version 2, in which transitions are no longer read.
func (e *layoutEdit) raiseVersion() {
	if e.version() > 1 {
		return
	}
	for _, column := range e.columns.list {
		if len(column.actions) > 0 {
			e.convertLegacyRows(column)
		}
	}
	e.root.Delete("actions", "transitions")
	e.root.Put("version", jsontree.From(2), nil)
}

func (e *layoutEdit) mentionsAutomations() bool {
	return slices.ContainsFunc(e.root.Get("columns").Items, func(column *jsontree.Node) bool {
		return column.Has("automations")
	})
}

// keepMentioningAutomations is for after rows were removed. A file with no automations
// key reads as older than automations, and a teammate's board would keep the rows.
func (e *layoutEdit) keepMentioningAutomations(column *jsontree.Node) {
	if !e.mentionsAutomations() {
		column.Ensure("automations", jsontree.Object, columnKeys())
	}
}
