package layoutedit

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"kangentic/hooks/internal/consent"
	"kangentic/schema"
)

func shortcutNamed(shortcuts []schema.Shortcut, name string) schema.Shortcut {
	return entryWhere(shortcuts, func(s schema.Shortcut) bool { return name != "" && (s.ID == name || sameName(s.Label, name)) })
}

// AddProfile adds a profile to the team file. The change's agent settings are for the named column.
func (s *Service) AddProfile(column string, change schema.ProfileChange, place schema.Place) (schema.Profile, error) {
	return s.editProfile(change.Name.Value, func(file teamFile) ([]byte, error) {
		if err := file.aim(&change, column); err != nil {
			return nil, err
		}
		return schema.AddProfile(file.data, change, place)
	})
}

// EditProfile changes a profile. The change's agent settings are for the named column.
func (s *Service) EditProfile(name, column string, change schema.ProfileChange) (schema.Profile, error) {
	return s.editProfile(cmp.Or(change.Name.Value, name), func(file teamFile) ([]byte, error) {
		if err := file.aim(&change, column); err != nil {
			return nil, err
		}
		return schema.EditProfile(file.data, name, change)
	})
}

// SaveProfile adds a profile, or with a name changes that one, for several columns in one edit.
func (s *Service) SaveProfile(name string, change schema.ProfileChange, columns map[string]schema.AgentChange) (schema.Profile, error) {
	saved := cmp.Or(change.Name.Value, name)
	return s.editProfile(saved, func(file teamFile) (data []byte, err error) {
		if name == "" {
			data, err = schema.AddProfile(file.data, change, schema.Place{})
		} else {
			data, err = schema.EditProfile(file.data, name, change)
		}
		for _, column := range slices.Sorted(maps.Keys(columns)) {
			settings := schema.ProfileChange{AgentChange: columns[column]}
			if err = cmp.Or(err, file.aim(&settings, column)); err == nil {
				data, err = schema.EditProfile(data, saved, settings)
			}
		}
		return data, err
	})
}

// MoveProfile puts a profile in another place in the list.
func (s *Service) MoveProfile(name string, place schema.Place) (schema.Profile, error) {
	return s.editProfile(name, func(file teamFile) ([]byte, error) { return schema.MoveProfile(file.data, name, place) })
}

// RemoveProfile removes a profile.
func (s *Service) RemoveProfile(name string) (schema.Profile, error) {
	return s.editProfile(name, func(file teamFile) ([]byte, error) { return schema.RemoveProfile(file.data, name) })
}

func (f teamFile) aim(change *schema.ProfileChange, columnName string) error {
	if columnName == "" {
		return nil
	}
	column, err := f.column(columnName)
	change.Column = column.ID
	return cmp.Or(err, f.respell(&change.PlanExitTarget.Value))
}

// editProfile returns the profile of that name or id as it is now or, if it is gone, as it was.
func (s *Service) editProfile(name string, rewrite func(teamFile) ([]byte, error)) (schema.Profile, error) {
	before, after, err := s.editLayout(rewrite)
	return entryWhere(slices.Concat(after.Profiles, before.Profiles), func(profile schema.Profile) bool {
		return profile.ID == name || sameName(profile.Name, name)
	}), err
}

// AddShortcut adds a shortcut to the team file.
func (s *Service) AddShortcut(change schema.ShortcutChange, place schema.Place) (consent.Shortcut, error) {
	return s.editShortcut("", change.Label.Value, &place, func(team []byte, _ string) ([]byte, error) {
		return schema.AddShortcut(team, change, place)
	})
}

// EditShortcut changes a shortcut of the team file.
func (s *Service) EditShortcut(label string, change schema.ShortcutChange) (consent.Shortcut, error) {
	return s.editShortcut(label, change.Label.Value, &schema.Place{}, func(team []byte, label string) ([]byte, error) {
		return schema.EditShortcut(team, label, change)
	})
}

// MoveShortcut puts a shortcut in another place in the list.
func (s *Service) MoveShortcut(label string, place schema.Place) (consent.Shortcut, error) {
	return s.editShortcut(label, "", &place, func(team []byte, label string) ([]byte, error) {
		return schema.MoveShortcut(team, label, place)
	})
}

// RemoveShortcut removes a shortcut from the team file.
func (s *Service) RemoveShortcut(label string) (consent.Shortcut, error) {
	return s.editShortcut(label, "", &schema.Place{}, schema.RemoveShortcut)
}

// editShortcut hands rewrite the label, and leaves in place the anchor, as the team file knows them.
func (s *Service) editShortcut(label, newLabel string, place *schema.Place, rewrite func(team []byte, label string) ([]byte, error)) (consent.Shortcut, error) {
	before, after, err := s.editLayout(func(file teamFile) ([]byte, error) {
		if err := cmp.Or(s.respellShortcut(file, &label), s.respellShortcut(file, &place.Anchor)); err != nil {
			return nil, err
		}
		return rewrite(file.data, label)
	})
	if err != nil {
		return consent.Shortcut{}, err
	}
	shortcut := shortcutNamed(slices.Concat(after.Shortcuts, before.Shortcuts), cmp.Or(newLabel, label))
	if inForce := shortcutNamed(s.Layout.Layout.Shortcuts, shortcut.ID); inForce.ID != "" && inForce != shortcutNamed(after.Shortcuts, shortcut.ID) {
		s.mentionOverride(fmt.Sprintf("shortcut %q", shortcut.Label))
	}
	return s.Consent.ShortcutWithApproval(shortcut), nil
}

// respellShortcut turns a label that only the local file gives into the id of the team's shortcut that it replaces.
func (s *Service) respellShortcut(file teamFile, label *string) error {
	if *label == "" || shortcutNamed(file.Shortcuts, *label).Label != "" {
		return nil
	}
	inForce, err := s.Consent.FindShortcut(*label)
	if err == nil && shortcutNamed(file.Shortcuts, inForce.ID).Label == "" {
		return onlyLocal("shortcut", inForce.Label)
	}
	*label = inForce.ID
	return err
}
