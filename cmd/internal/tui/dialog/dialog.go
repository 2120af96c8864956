// Package dialog holds what takes the keyboard of the live board until it is closed: forms, texts and the search.
package dialog

import (
	tea "charm.land/bubbletea/v2"

	"kangentic/cmd/internal/tui/theme"
)

// Dialog is drawn over the screen, and replaces its key bar.
type Dialog interface {
	Update(msg tea.Msg) (cmd tea.Cmd, closed bool)
	// View returns the dialog's lines, or none if it lives in the key bar.
	View(t *theme.Theme, width, height int) []string
	Bar(t *theme.Theme, width int) string
}

// Slot holds the dialog that is open. There is at most one.
type Slot struct{ current Dialog }

// Open replaces any open dialog.
func (s *Slot) Open(d Dialog) { s.current = d }

// Current returns the open dialog, or nil.
func (s *Slot) Current() Dialog { return s.current }

// IsOpen reports whether a dialog has the keyboard.
func (s *Slot) IsOpen() bool { return s.current != nil }

// Update gives a message to the open dialog, if there is one.
func (s *Slot) Update(msg tea.Msg) tea.Cmd {
	updated := s.current
	if updated == nil {
		return nil
	}
	cmd, closed := updated.Update(msg)
	// A dialog may open another as it closes.
	if closed && s.current == updated {
		s.current = nil
	}
	return cmd
}
