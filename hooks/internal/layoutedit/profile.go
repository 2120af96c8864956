package layoutedit

import (
	"cmp"
	"maps"
	"slices"

	"kangentic/schema"
)

// AddProfile adds a profile to the team file. The change's agent settings are for the named column.
func (s *Service) AddProfile(column string, change schema.ProfileChange, place schema.Place) (schema.Profile, error) {
	return s.editProfile(change.Name.Value, func(file teamFile) ([]byte, error) {
		change, err := file.forColumn(column, change)
		if err != nil {
			return nil, err
		}
		return schema.AddProfile(file.data, change, place)
	})
}

// EditProfile changes a profile. The change's agent settings are for the named column.
func (s *Service) EditProfile(name, column string, change schema.ProfileChange) (schema.Profile, error) {
	return s.editProfile(cmp.Or(change.Name.Value, name), func(file teamFile) ([]byte, error) {
		change, err := file.forColumn(column, change)
		if err != nil {
			return nil, err
		}
		return schema.EditProfile(file.data, name, change)
	})
}

// SaveProfile adds a profile, or with a name changes that one, for several columns in one edit.
func (s *Service) SaveProfile(
	name string, change schema.ProfileChange, columns map[string]schema.AgentChange,
) (schema.Profile, error) {
	newName := cmp.Or(change.Name.Value, name)
	return s.editProfile(newName, func(file teamFile) ([]byte, error) {
		data, err := putProfile(file.data, name, change)
		if err != nil {
			return nil, err
		}
		for _, column := range slices.Sorted(maps.Keys(columns)) {
			settings, err := file.forColumn(column, schema.ProfileChange{AgentChange: columns[column]})
			if err != nil {
				return nil, err
			}
			data, err = schema.EditProfile(data, newName, settings)
			if err != nil {
				return nil, err
			}
		}
		return data, nil
	})
}

func putProfile(data []byte, name string, change schema.ProfileChange) ([]byte, error) {
	if name == "" {
		return schema.AddProfile(data, change, schema.Place{})
	}
	return schema.EditProfile(data, name, change)
}

// MoveProfile puts a profile in another place in the list.
func (s *Service) MoveProfile(name string, place schema.Place) (schema.Profile, error) {
	return s.editProfile(name, func(file teamFile) ([]byte, error) { return schema.MoveProfile(file.data, name, place) })
}

// RemoveProfile removes a profile.
func (s *Service) RemoveProfile(name string) (schema.Profile, error) {
	return s.editProfile(name, func(file teamFile) ([]byte, error) { return schema.RemoveProfile(file.data, name) })
}

// forColumn returns the change with its agent settings tied to the named column, if one is named.
func (f teamFile) forColumn(name string, change schema.ProfileChange) (schema.ProfileChange, error) {
	if name == "" {
		return change, nil
	}
	column, err := f.column(name)
	if err != nil {
		return change, err
	}
	change.Column = column.ID
	err = f.resolveColumns(&change.PlanExitTarget.Value)
	return change, err
}

// editProfile returns the profile of that name or id as it is now or, if it is gone, as it was.
func (s *Service) editProfile(name string, rewrite rewriteFunc) (schema.Profile, error) {
	edit, err := s.editLayout(rewrite)
	if err != nil {
		return schema.Profile{}, err
	}
	isNamed := func(profile schema.Profile) bool { return profile.ID == name || sameName(profile.Name, name) }
	return first(slices.Concat(edit.after.Profiles, edit.before.Profiles), isNamed), nil
}
