package layoutedit

import (
	"cmp"
	"fmt"
	"slices"

	"kangentic/hooks/internal/consent"
	"kangentic/schema"
)

// AddShortcut adds a shortcut to the team file.
func (s *Service) AddShortcut(change schema.ShortcutChange, place schema.Place) (consent.Shortcut, error) {
	edit, err := s.editLayout(func(file teamFile) ([]byte, error) {
		if err := s.resolveShortcuts(file, &place.Anchor); err != nil {
			return nil, err
		}
		return schema.AddShortcut(file.data, change, place)
	})
	if err != nil {
		return consent.Shortcut{}, err
	}
	return s.reportShortcut(edit, change.Label.Value), nil
}

// EditShortcut changes a shortcut of the team file.
func (s *Service) EditShortcut(label string, change schema.ShortcutChange) (consent.Shortcut, error) {
	edit, err := s.editLayout(func(file teamFile) ([]byte, error) {
		if err := s.resolveShortcuts(file, &label); err != nil {
			return nil, err
		}
		return schema.EditShortcut(file.data, label, change)
	})
	if err != nil {
		return consent.Shortcut{}, err
	}
	return s.reportShortcut(edit, cmp.Or(change.Label.Value, label)), nil
}

// MoveShortcut puts a shortcut in another place in the list.
func (s *Service) MoveShortcut(label string, place schema.Place) (consent.Shortcut, error) {
	edit, err := s.editLayout(func(file teamFile) ([]byte, error) {
		if err := s.resolveShortcuts(file, &label, &place.Anchor); err != nil {
			return nil, err
		}
		return schema.MoveShortcut(file.data, label, place)
	})
	if err != nil {
		return consent.Shortcut{}, err
	}
	return s.reportShortcut(edit, label), nil
}

// RemoveShortcut removes a shortcut from the team file.
func (s *Service) RemoveShortcut(label string) (consent.Shortcut, error) {
	edit, err := s.editLayout(func(file teamFile) ([]byte, error) {
		if err := s.resolveShortcuts(file, &label); err != nil {
			return nil, err
		}
		return schema.RemoveShortcut(file.data, label)
	})
	if err != nil {
		return consent.Shortcut{}, err
	}
	return s.reportShortcut(edit, label), nil
}

// resolveShortcuts replaces each label that only the local file gives with the id of the team's shortcut that it
// overrides. An empty label stays empty.
func (s *Service) resolveShortcuts(file teamFile, labels ...*string) error {
	for _, label := range labels {
		if *label == "" || hasShortcut(file.Layout, *label) {
			continue
		}
		inForce, err := s.Consent.FindShortcut(*label)
		if err != nil {
			return err
		}
		if !hasShortcut(file.Layout, inForce.ID) {
			return onlyLocalError("shortcut", inForce.Label)
		}
		*label = inForce.ID
	}
	return nil
}

// reportShortcut returns an edited shortcut as it is now or, if it is gone, as it was.
// It says so if the local file hides the edit.
func (s *Service) reportShortcut(edit revision, name string) consent.Shortcut {
	shortcut := shortcutNamed(slices.Concat(edit.after.Shortcuts, edit.before.Shortcuts), name)
	inForce := shortcutNamed(s.Layout.Layout.Shortcuts, shortcut.ID)
	if inForce.ID != "" && inForce != shortcutNamed(edit.after.Shortcuts, shortcut.ID) {
		s.mentionOverride(fmt.Sprintf("shortcut %q", shortcut.Label))
	}
	return s.Consent.ShortcutWithApproval(shortcut)
}
