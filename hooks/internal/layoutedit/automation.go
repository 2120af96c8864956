package layoutedit

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"kangentic/gitboard/layout"
	"kangentic/hooks/internal/consent"
	"kangentic/schema"
)

// Automation is a row with where it stands.
type Automation struct {
	Row    schema.Automation      `json:"-"`
	Column string                 `json:"column"`
	On     schema.AutomationGroup `json:"on"`
	// Unapproved reports that the row is skipped until a person runs `apply`.
	Unapproved bool `json:"unapproved"`
}

func automationsOf(column schema.Column) (rows []Automation) {
	for group, row := range column.Automations.All() {
		rows = append(rows, Automation{Row: row, Column: column.Name, On: group})
	}
	return rows
}

func overridesRows(column schema.Column) bool {
	return slices.Contains(column.LocalKeys, "automations")
}

func sameName(a, b string) bool { return strings.EqualFold(strings.TrimSpace(a), strings.TrimSpace(b)) }

func rowNamed(column schema.Column, name string) Automation {
	return entryWhere(automationsOf(column), func(a Automation) bool { return sameName(a.Row.Name, name) })
}

// MarshalJSON writes one object, with the row's keys as kangentic.json has them.
func (a Automation) MarshalJSON() ([]byte, error) {
	type standing Automation
	where, whereErr := json.Marshal(standing(a))
	row, rowErr := a.Row.MarshalJSON()
	if err := cmp.Or(whereErr, rowErr); err != nil {
		return nil, err
	}
	return slices.Concat(row[:len(row)-1], []byte(","), where[1:]), nil
}

func (s *Service) withApproval(column schema.Column, a Automation) Automation {
	risk, risky := layout.RowRisk(column, a.Row)
	a.Unapproved = risky && a.Row.Enabled && !s.Layout.Allows(risk)
	return a
}

// Automations returns the rows in force in a column, or in all of them if none is named.
func (s *Service) Automations(columnName string) ([]Automation, error) {
	columns := s.Layout.Layout.Columns
	if columnName != "" {
		column, err := consent.ColumnNamed(s.Layout.Layout, columnName)
		if err != nil {
			return nil, err
		}
		columns = []schema.Column{column}
	}
	rows := []Automation{}
	for _, column := range columns {
		for _, row := range automationsOf(column) {
			rows = append(rows, s.withApproval(column, row))
		}
	}
	return rows, nil
}

// AddAutomation adds a row to a column of the team file.
func (s *Service) AddAutomation(column string, change schema.AutomationChange, place schema.Place) (Automation, error) {
	return s.editRow(column, "", change.Name.Value, func(file teamFile, id schema.ColumnID) ([]byte, error) {
		if err := file.respell(&change.TargetColumn.Value); err != nil {
			return nil, err
		}
		return schema.AddAutomation(file.data, id, change, place)
	})
}

// EditAutomation changes a row of the team file.
func (s *Service) EditAutomation(column, name string, change schema.AutomationChange) (Automation, error) {
	return s.editRow(column, name, cmp.Or(change.Name.Value, name), func(file teamFile, id schema.ColumnID) ([]byte, error) {
		if err := file.respell(&change.TargetColumn.Value); err != nil {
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

// SetAutomations makes a column's rows those listed, in that order. A row that it has keeps what the list does not give.
func (s *Service) SetAutomations(column string, rows []schema.AutomationChange) ([]Automation, error) {
	_, is, err := s.editColumn(column, func(file teamFile, id schema.ColumnID) (data []byte, err error) {
		data = file.data
		was := columnWithID(file.Layout, id)
		for _, old := range automationsOf(was) {
			if err == nil && !slices.ContainsFunc(rows, func(row schema.AutomationChange) bool { return sameName(row.Name.Value, old.Row.Name) }) {
				data, err = schema.RemoveAutomation(data, id, old.Row.Name)
			}
		}
		last := map[schema.AutomationGroup]string{}
		for _, row := range rows {
			if err = cmp.Or(err, file.respell(&row.TargetColumn.Value)); err != nil {
				return nil, err
			}
			if rowNamed(was, row.Name.Value).On == "" {
				data, err = schema.AddAutomation(data, id, row, schema.Place{})
			} else {
				data, err = schema.EditAutomation(data, id, row.Name.Value, row)
			}
			if err == nil && last[row.Group] != "" {
				data, err = schema.MoveAutomation(data, id, row.Name.Value, schema.Place{Anchor: last[row.Group], After: true})
			}
			last[row.Group] = row.Name.Value
		}
		return data, err
	})
	if err != nil {
		return nil, err
	}
	s.mentionOverriddenKeys(is, []string{"automations"})
	return s.Automations(columnWithID(s.Layout.Layout, is.ID).Name)
}

// editRow takes the row's name before and after the edit; one is empty if it is added or removed.
func (s *Service) editRow(column, from, to string, rewrite func(teamFile, schema.ColumnID) ([]byte, error)) (Automation, error) {
	was, is, err := s.editColumn(column, func(file teamFile, id schema.ColumnID) ([]byte, error) {
		inForce := columnWithID(file.inForce, id)
		if overridesRows(inForce) && rowNamed(inForce, from).On != "" && rowNamed(columnWithID(file.Layout, id), from).On == "" {
			return nil, onlyLocal("automation", from)
		}
		return rewrite(file, id)
	})
	if err != nil {
		return Automation{}, err
	}
	s.mentionOverriddenKeys(is, []string{"automations"})
	if to == "" {
		return rowNamed(was, from), nil
	}
	return s.withApproval(is, rowNamed(is, to)), nil
}
