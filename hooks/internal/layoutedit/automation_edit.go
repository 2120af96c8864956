package layoutedit

import (
	"cmp"
	"slices"

	"kangentic/schema"
)

// AddAutomation adds a row to a column of the team file.
func (s *Service) AddAutomation(column string, change schema.AutomationChange, place schema.Place) (Automation, error) {
	return s.editRow(column, "", change.Name.Value, func(file teamFile, id schema.ColumnID) ([]byte, error) {
		if err := file.resolveColumns(&change.TargetColumn.Value); err != nil {
			return nil, err
		}
		return schema.AddAutomation(file.data, id, change, place)
	})
}

// EditAutomation changes a row of the team file.
func (s *Service) EditAutomation(column, name string, change schema.AutomationChange) (Automation, error) {
	newName := cmp.Or(change.Name.Value, name)
	return s.editRow(column, name, newName, func(file teamFile, id schema.ColumnID) ([]byte, error) {
		if err := file.resolveColumns(&change.TargetColumn.Value); err != nil {
			return nil, err
		}
		return schema.EditAutomation(file.data, id, name, change)
	})
}

// MoveAutomation puts a row in another place in its group.
func (s *Service) MoveAutomation(column, name string, place schema.Place) (Automation, error) {
	return s.editRow(column, name, name, func(file teamFile, id schema.ColumnID) ([]byte, error) {
		return schema.MoveAutomation(file.data, id, name, place)
	})
}

// RemoveAutomation removes a row from the team file.
func (s *Service) RemoveAutomation(column, name string) (Automation, error) {
	return s.editRow(column, name, "", func(file teamFile, id schema.ColumnID) ([]byte, error) {
		return schema.RemoveAutomation(file.data, id, name)
	})
}

// editRow returns the row as it is now or, if it is gone, as it was.
// oldName is empty for a row that is added, and newName for one that is removed.
func (s *Service) editRow(column, oldName, newName string, rewrite rewriteColumnFunc) (Automation, error) {
	was, is, err := s.editColumn(column, func(file teamFile, id schema.ColumnID) ([]byte, error) {
		inForce := columnWithID(file.inForce, id)
		if hasLocalRows(inForce) && hasRow(inForce, oldName) && !hasRow(columnWithID(file.Layout, id), oldName) {
			return nil, onlyLocalError("automation", oldName)
		}
		return rewrite(file, id)
	})
	if err != nil {
		return Automation{}, err
	}
	s.mentionOverriddenKeys(is, automationsKey)
	if newName == "" {
		return rowNamed(was, oldName), nil
	}
	return s.withApproval(is, rowNamed(is, newName)), nil
}

// SetAutomations makes a column's rows those listed, in that order.
// A row that the column has already keeps what the list does not give.
func (s *Service) SetAutomations(column string, rows []schema.AutomationChange) ([]Automation, error) {
	_, is, err := s.editColumn(column, func(file teamFile, id schema.ColumnID) ([]byte, error) {
		return file.withRows(columnWithID(file.Layout, id), rows)
	})
	if err != nil {
		return nil, err
	}
	s.mentionOverriddenKeys(is, automationsKey)
	return s.Automations(columnWithID(s.Layout.Layout, is.ID).Name)
}

func (f teamFile) withRows(column schema.Column, rows []schema.AutomationChange) ([]byte, error) {
	data, err := removeUnlisted(f.data, column, rows)
	if err != nil {
		return nil, err
	}
	previous := map[schema.AutomationGroup]string{}
	for _, row := range rows {
		if err := f.resolveColumns(&row.TargetColumn.Value); err != nil {
			return nil, err
		}
		data, err = putRow(data, column, row, previous[row.Group])
		if err != nil {
			return nil, err
		}
		previous[row.Group] = row.Name.Value
	}
	return data, nil
}

func removeUnlisted(data []byte, column schema.Column, listed []schema.AutomationChange) ([]byte, error) {
	for _, old := range automationsOf(column) {
		isOld := func(row schema.AutomationChange) bool { return sameName(row.Name.Value, old.Row.Name) }
		if slices.ContainsFunc(listed, isOld) {
			continue
		}
		var err error
		data, err = schema.RemoveAutomation(data, column.ID, old.Row.Name)
		if err != nil {
			return nil, err
		}
	}
	return data, nil
}

// putRow adds or changes a row, and moves it behind the row named previous, if one is named.
func putRow(data []byte, column schema.Column, row schema.AutomationChange, previous string) ([]byte, error) {
	name := row.Name.Value
	var err error
	if hasRow(column, name) {
		data, err = schema.EditAutomation(data, column.ID, name, row)
	} else {
		data, err = schema.AddAutomation(data, column.ID, row, schema.Place{})
	}
	if err != nil || previous == "" {
		return data, err
	}
	return schema.MoveAutomation(data, column.ID, name, schema.Place{Anchor: previous, After: true})
}
