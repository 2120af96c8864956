package tui

import tea "charm.land/bubbletea/v2"

// typeAhead keeps keys and pastes in order while it is unknown which card they are for:
// after a search, a long jump, an add or a delete.
type typeAhead struct{ held []tea.Msg }

// hold puts a key or a paste at the end of the line, and reports false for any other message.
// Ctrl-C never waits, and drops the keys that do.
func (t *typeAhead) hold(msg tea.Msg) bool {
	switch msg := msg.(type) {
	case tea.KeyPressMsg:
		if msg.String() == "ctrl+c" {
			t.drop()
			return false
		}
	case tea.PasteMsg:
	default:
		return false
	}
	t.held = append(t.held, msg)
	return true
}

func (t *typeAhead) hasKeys() bool { return len(t.held) > 0 }

func (t *typeAhead) peek() tea.Msg { return t.held[0] }

func (t *typeAhead) next() tea.Msg {
	first := t.held[0]
	t.held = t.held[1:]
	return first
}

func (t *typeAhead) drop() { t.held = nil }
