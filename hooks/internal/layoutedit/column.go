package layoutedit

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"kangentic/gitboard"
	"kangentic/schema"
)

// AddColumn adds a column to the team file. Like every edit, it is in force at
// once, and returns the entry as that file has it.
func (s *Service) AddColumn(change schema.ColumnChange, place schema.Place) (schema.Column, error) {
	before, after, err := s.editLayout(func(file teamFile) ([]byte, error) {
		if err := file.respell(&place.Anchor, &change.PlanExitTarget.Value, &change.Stage.OnSuccess.Value, &change.Stage.OnFailure.Value); err != nil {
			return nil, err
		}
		return schema.AddColumn(file.data, change, place)
	})
	added := entryWhere(after.Columns, func(column schema.Column) bool { return columnWithID(before, column.ID).ID == "" })
	s.mentionOverriddenKeys(added, change.Keys())
	return added, err
}

// EditColumn changes a column of the team file.
func (s *Service) EditColumn(name string, change schema.ColumnChange) (schema.Column, error) {
	_, column, err := s.editColumn(name, func(file teamFile, id schema.ColumnID) ([]byte, error) {
		if err := file.respell(&change.PlanExitTarget.Value, &change.Stage.OnSuccess.Value, &change.Stage.OnFailure.Value); err != nil {
			return nil, err
		}
		return schema.EditColumn(file.data, id, change)
	})
	s.mentionOverriddenKeys(column, change.Keys())
	return column, err
}

// MoveColumn puts a column in another place between To Do and Done.
func (s *Service) MoveColumn(name string, place schema.Place) (schema.Column, error) {
	_, column, err := s.editColumn(name, func(file teamFile, id schema.ColumnID) ([]byte, error) {
		if err := file.respell(&place.Anchor); err != nil {
			return nil, err
		}
		return schema.MoveColumn(file.data, id, place)
	})
	return column, err
}

// RemoveColumn removes a column that holds no cards, also one that only an earlier team file had.
func (s *Service) RemoveColumn(ctx context.Context, name string) (schema.Column, error) {
	var column schema.Column
	err := s.Board.View(ctx, func(b *gitboard.Board) error {
		found, err := b.Columns.Find(name)
		if err != nil {
			return err
		}
		column = found.Column
		if found.Role == "" && b.CountIn(found) > 0 {
			return fmt.Errorf("column %q holds %s; move them to another column first", found.Name, gitboard.Count(b.CountIn(found), "task"))
		}
		return nil
	})
	if err != nil {
		return column, err
	}
	_, _, err = s.editLayout(func(file teamFile) ([]byte, error) {
		switch {
		case column.LocalOnly:
			return nil, onlyLocal("column", column.Name)
		case columnWithID(file.Layout, column.ID).ID == "":
			return file.data, nil
		}
		return schema.RemoveColumn(file.data, column.ID)
	}, column.ID)
	return column, err
}

// editColumn returns the file's column as it was and as it is.
func (s *Service) editColumn(name string, rewrite func(teamFile, schema.ColumnID) ([]byte, error)) (was, is schema.Column, err error) {
	_, after, err := s.editLayout(func(file teamFile) (edited []byte, err error) {
		if was, err = file.column(name); err != nil {
			return nil, err
		}
		return rewrite(file, was.ID)
	})
	return was, columnWithID(after, was.ID), err
}

func (s *Service) mentionOverriddenKeys(column schema.Column, keys []string) {
	inForce := columnWithID(s.Layout.Layout, column.ID)
	keys = slices.DeleteFunc(keys, func(key string) bool {
		return !slices.Contains(inForce.LocalKeys, key) || key == "name" && inForce.Name == column.Name
	})
	if len(keys) > 0 {
		s.mentionOverride(fmt.Sprintf("%s of %q", strings.Join(keys, ", "), column.Name))
	}
}
