package schema

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"kangentic/schema/internal/jsontree"
)

// AddAutomation returns the team file with a new row in a column. A type or a group
// that is not given follows from the other keys, or from the row that it is put beside.
func AddAutomation(team []byte, id ColumnID, change AutomationChange, place Place) ([]byte, error) {
	return editRows(team, id, func(e *layoutEdit, column *columnDraft) error {
		name, err := e.freeRowName(column, change.Name.Value, nil)
		if err != nil {
			return err
		}
		change.Type = change.ImpliedType()
		if change.Type == "" {
			return fmt.Errorf("automation %q does nothing; give it a type, a message, a script or a url", name)
		}
		if anchor, err := e.row(column, place.Anchor); err == nil {
			change.Group = cmp.Or(change.Group, anchor.group)
		}
		if change.Type == AutomationMove || len(change.FinalLine.Value) > 0 {
			change.Group = cmp.Or(change.Group, GroupTurnEnd)
		}
		change.Group = cmp.Or(change.Group, GroupEnter)
		if needsAgent(change.Group, change.Type) {
			e.yieldToAgent(column)
		}
		if err := e.updateRow(column, writtenRow{node: newObject("name", name)}, change); err != nil {
			return err
		}
		return e.placeRow(column, name, place)
	})
}

// EditAutomation returns the team file with a row changed. A row that changes group goes to the end of it.
func EditAutomation(team []byte, id ColumnID, name string, change AutomationChange) ([]byte, error) {
	return editRows(team, id, func(e *layoutEdit, column *columnDraft) error {
		row, err := e.row(column, name)
		if err != nil {
			return err
		}
		if change.Name.given() {
			if name, err = e.freeRowName(column, change.Name.Value, row.node); err != nil {
				return err
			}
			row.node.Put("name", jsontree.From(name), nil)
		}
		return e.updateRow(column, row, change)
	})
}

// MoveAutomation returns the team file with a row in another place in its group.
func MoveAutomation(team []byte, id ColumnID, name string, place Place) ([]byte, error) {
	return editRows(team, id, func(e *layoutEdit, column *columnDraft) error {
		return e.placeRow(column, name, place)
	})
}

// RemoveAutomation returns the team file without a row.
func RemoveAutomation(team []byte, id ColumnID, name string) ([]byte, error) {
	return editRows(team, id, func(e *layoutEdit, column *columnDraft) error {
		row, err := e.row(column, name)
		if err != nil {
			return err
		}
		row.takeOut(column)
		if len(e.writtenRows(column)) == 0 {
			column.node.Delete("autoCommand", "autoCommandMode") // it would count again, with no rows left
		}
		column.node.Prune("automations")
		e.keepMentioningAutomations(column.node)
		return nil
	})
}

// editRows first makes the file say each of the column's rows as it is read.
func editRows(team []byte, id ColumnID, change func(*layoutEdit, *columnDraft) error) ([]byte, error) {
	return editColumn(team, id, func(e *layoutEdit, column *columnDraft) error {
		if o := e.reader(column.node); !automationsAreWellFormed(o) {
			problem := (*o.warnings)[0]
			return &layoutError{File: problem.File, Line: problem.Line, Cause: problem.Message}
		}
		e.writeOut(column)
		e.convertLegacyRows(column)
		for _, row := range e.writtenRows(column) {
			// The "(2)" of a repeated name would pass to another row when the order changes.
			if strings.TrimSpace(row.node.TextOf("name")) != row.Name {
				row.node.Put("name", jsontree.From(row.Name), nil)
			}
		}
		return change(e, column)
	})
}

// writtenRow is a row under a column's automations key.
type writtenRow struct {
	Automation
	node  *jsontree.Node
	group AutomationGroup
}

func (e *layoutEdit) rowReader(column *columnDraft) rowReader {
	return rowReader{column: e.reader(column.node), columns: e.columns, names: nameSet{}}
}

// writtenRows leaves out the rows that the reader skips.
func (e *layoutEdit) writtenRows(column *columnDraft) []writtenRow {
	r := e.rowReader(column)
	if !automationsAreWellFormed(r.column) {
		return nil
	}
	var rows []writtenRow
	for _, group := range AutomationGroups() {
		for _, node := range column.node.Get("automations").Get(string(group)).Children() {
			name := strings.TrimSpace(node.TextOf("name"))
			if name == "" {
				continue
			}
			if row, ok := r.row(e.reader(node), name, group); ok {
				rows = append(rows, writtenRow{Automation: row, node: node, group: group})
			}
		}
	}
	return rows
}

func (e *layoutEdit) row(column *columnDraft, name string) (writtenRow, error) {
	var names []string
	for _, row := range e.writtenRows(column) {
		if nameKey(row.Name) == nameKey(name) {
			return row, nil
		}
		names = append(names, row.Name)
	}
	err := notInFile("automation", name, names, OpAutomationList)
	return writtenRow{}, fmt.Errorf("column %q: %w", column.name, err)
}

func (e *layoutEdit) freeRowName(column *columnDraft, name string, owner *jsontree.Node) (string, error) {
	if twin, err := e.row(column, name); err == nil && twin.node != owner {
		return "", fmt.Errorf("column %q: %w", column.name, nameTaken("automation", twin.Name))
	}
	return cleanName("automation", name)
}

func groupList(column *columnDraft, group AutomationGroup) *jsontree.Node {
	groups := column.node.Ensure("automations", jsontree.Object, columnKeys())
	order := []string{string(GroupEnter), string(GroupTurnEnd), string(GroupExit)}
	return groups.Ensure(string(group), jsontree.Array, order)
}

func (r writtenRow) takeOut(column *columnDraft) {
	groupList(column, r.group).Remove(r.node)
	column.node.Get("automations").Prune(string(r.group))
}

func (e *layoutEdit) placeRow(column *columnDraft, name string, place Place) error {
	row, err := e.row(column, name)
	if err != nil {
		return err
	}
	anchor := writtenRow{group: row.group}
	if place.Anchor != "" {
		if anchor, err = e.row(column, place.Anchor); err != nil {
			return err
		}
	}
	if anchor.group != row.group {
		return fmt.Errorf("%q is under %s and %q is under %s; name a row of the same group",
			row.Name, row.group, anchor.Name, anchor.group)
	}
	putBeside(groupList(column, row.group), row.node, anchor.node, place.After)
	return nil
}

// updateRow also takes a new row, which has no group yet.
func (e *layoutEdit) updateRow(column *columnDraft, row writtenRow, change AutomationChange) error {
	group := cmp.Or(change.Group, row.group)
	if !slices.Contains(AutomationGroups(), group) {
		return fmt.Errorf("there is no group %q; use %s", group, alternatives(AutomationGroups()))
	}
	if err := change.check(row); err != nil {
		return fmt.Errorf("automation %q: %w", row.node.TextOf("name"), err)
	}
	if row.group != "" && row.group != group {
		row.takeOut(column)
	}
	err := e.checked(func() {
		change.applyTo(row)
		if row.group != group {
			putBeside(groupList(column, group), row.node, nil, false)
		}
	})
	if err != nil {
		return err
	}
	o := e.reader(row.node)
	result, _ := e.rowReader(column).row(o, row.node.TextOf("name"), group)
	if change.Enabled == To(true) && !result.Enabled {
		return fmt.Errorf("automation %q cannot be switched on, since %s; correct that first",
			result.Name, (*o.warnings)[0].cause())
	}
	if result.needsVersion2() && !row.needsVersion2() {
		e.raiseVersion()
	}
	return nil
}
