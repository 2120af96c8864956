package tui

import tea "charm.land/bubbletea/v2"

// typeAhead holds keys back while it is unknown which card they are for: after a search, a long jump, an add or a delete.
type typeAhead struct {
	held []tea.Msg
	// unsettling counts the jobs that will change the cursor.
	unsettling int
	// awaited is the look that will say where the cursor is, and answered the last that has come.
	awaited, answered int
}

// settle follows such a job. Keys that counted on its success are dropped.
func (m *model) settle(err error) {
	m.unsettling--
	m.awaited = m.feed.ask(m.viewpoint())
	if err != nil {
		m.held = nil
	}
}

func (m *model) mustHold(msg tea.Msg) bool {
	if m.unsettling == 0 && m.answered >= m.awaited {
		return false
	}
	press, _ := msg.(tea.KeyPressMsg)
	_, searching := m.dialog.(*search)
	return m.dialog == nil || searching && (press.Code == tea.KeyEnter || press.Code == tea.KeyDown)
}

// inOrder handles a message, and then the keys whose turn has come. Ctrl-C never waits.
func (m *model) inOrder(msg tea.Msg) (cmds []tea.Cmd) {
	handle := func(msg tea.Msg) {
		cmds = append(cmds, m.handle(msg))
		m.askIfMoved()
	}
	press, isKey := msg.(tea.KeyPressMsg)
	_, isPaste := msg.(tea.PasteMsg)
	switch {
	case press.String() == "ctrl+c":
		m.held = nil
		handle(msg)
	case isKey || isPaste:
		m.held = append(m.held, msg)
	default:
		handle(msg)
	}
	for len(m.held) > 0 && !m.mustHold(m.held[0]) {
		next := m.held[0]
		m.held = m.held[1:]
		handle(next)
	}
	return cmds
}
