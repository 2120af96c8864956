package consent

import (
	"fmt"
	"strings"

	"kangentic/gitboard/layout"
	"kangentic/schema"
)

// Shortcut is a shortcut with its standing.
type Shortcut struct {
	schema.Shortcut
	// Unapproved reports that it cannot be run until a person runs `apply`.
	Unapproved bool `json:"unapproved"`
}

func (s *Service) ShortcutWithApproval(shortcut schema.Shortcut) Shortcut {
	return Shortcut{shortcut, !s.Layout.Allows(layout.ShortcutRisk(shortcut))}
}

// Shortcuts returns the shortcuts in force.
func (s *Service) Shortcuts() []Shortcut {
	shortcuts := []Shortcut{}
	for _, shortcut := range s.Layout.Layout.Shortcuts {
		shortcuts = append(shortcuts, s.ShortcutWithApproval(shortcut))
	}
	return shortcuts
}

func (s *Service) FindShortcut(name string) (schema.Shortcut, error) {
	var labels []string
	for _, shortcut := range s.Layout.Layout.Shortcuts {
		labels = append(labels, shortcut.Label)
		if strings.EqualFold(shortcut.Label, name) || shortcut.ID == name && name != "" {
			return shortcut, nil
		}
	}
	if nearest := schema.Nearest(name, labels); len(nearest) > 0 {
		return schema.Shortcut{}, fmt.Errorf("no shortcut %q; did you mean %q?", name, nearest[0])
	}
	return schema.Shortcut{}, fmt.Errorf("no shortcut %q; `kangentic shortcut list` shows them", name)
}
