package consent

import (
	"strings"

	"kangentic/gitboard/layout"
	"kangentic/schema"
)

// Shortcut is a shortcut, and whether it may run.
type Shortcut struct {
	schema.Shortcut
	// Unapproved reports that it cannot be run until a person runs `apply`.
	Unapproved bool `json:"unapproved"`
}

// Shortcuts returns the shortcuts in force.
func (s *Service) Shortcuts() []Shortcut {
	shortcuts := []Shortcut{}
	for _, shortcut := range s.Layout.Layout.Shortcuts {
		shortcuts = append(shortcuts, s.ShortcutWithApproval(shortcut))
	}
	return shortcuts
}

// ShortcutWithApproval adds to a shortcut whether it waits for approval.
func (s *Service) ShortcutWithApproval(shortcut schema.Shortcut) Shortcut {
	return Shortcut{Shortcut: shortcut, Unapproved: !s.Layout.Allows(layout.ShortcutRisk(shortcut))}
}

// FindShortcut returns the shortcut in force that has this label or id.
func (s *Service) FindShortcut(name string) (schema.Shortcut, error) {
	var labels []string
	for _, shortcut := range s.Layout.Layout.Shortcuts {
		isID := name != "" && shortcut.ID == name
		if isID || strings.EqualFold(shortcut.Label, name) {
			return shortcut, nil
		}
		labels = append(labels, shortcut.Label)
	}
	if nearest := schema.Nearest(name, labels); len(nearest) > 0 {
		return schema.Shortcut{}, schema.Unknown.Errorf("", "no shortcut %q; did you mean %q?", name, nearest[0])
	}
	return schema.Shortcut{}, schema.Unknown.Errorf("", "no shortcut %q; %s shows them", name, schema.OpShortcutList.Action())
}
