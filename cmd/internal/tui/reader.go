package tui

import (
	"slices"

	"charm.land/bubbles/v2/viewport"
	tea "charm.land/bubbletea/v2"
)

// reader is a dialog of text that scrolls. It may ask a question.
type reader struct {
	title string
	// text is anyone's. Where it is empty, lines draws the content.
	text  string
	lines func(m *model, width int) []string
	// accept says what y does, if there is a question.
	accept   string
	accepted func() tea.Cmd
	pager    viewport.Model
}

func (r *reader) update(m *model, msg tea.Msg) tea.Cmd {
	press, _ := msg.(tea.KeyPressMsg)
	switch {
	case press.String() == "y" && r.accepted != nil:
		m.dialog = nil
		return r.accepted()
	case slices.Contains([]string{"esc", "q", "n", "?", "ctrl+c"}, press.String()):
		m.dialog = nil
	default:
		turnPage(&r.pager, msg)
	}
	return nil
}

func (r *reader) view(m *model, width, height int) []string {
	lines := m.wrap(r.text, width-4)
	if r.lines != nil {
		lines = r.lines(m, width-4)
	}
	r.pager.SetWidth(width - 4)
	r.pager.SetHeight(min(len(lines), height-2))
	r.pager.SetContentLines(lines)
	return m.box(r.title, inView(&r.pager, lines), width)
}

func (r *reader) bar(m *model) string {
	hints := []hint{{"esc", "close"}}
	if r.accepted != nil {
		hints = []hint{{"y", r.accept}, {"n", "leave it"}}
	}
	if !r.pager.AtBottom() {
		hints = append(hints, hint{"↓", "there is more"})
	}
	return m.hints(hints)
}

// inView cuts the lines itself, since the pager measures emoji in one way only.
func inView(pager *viewport.Model, lines []string) []string {
	top := min(pager.YOffset(), len(lines))
	return lines[top:min(top+pager.Height(), len(lines))]
}

func turnPage(pager *viewport.Model, msg tea.Msg) {
	const wheelLines = 3
	name := ""
	if press, ok := msg.(tea.KeyPressMsg); ok {
		name = press.String()
	}
	wheel, _ := msg.(tea.MouseWheelMsg)
	switch {
	case name == "up" || name == "k":
		pager.ScrollUp(1)
	case name == "down" || name == "j":
		pager.ScrollDown(1)
	case name == "pgup" || name == "ctrl+u":
		pager.PageUp()
	case name == "pgdown" || name == "ctrl+d":
		pager.PageDown()
	case name == "home" || name == "g":
		pager.GotoTop()
	case name == "end" || name == "G":
		pager.GotoBottom()
	case wheel.Button == tea.MouseWheelUp:
		pager.ScrollUp(wheelLines)
	case wheel.Button == tea.MouseWheelDown:
		pager.ScrollDown(wheelLines)
	}
}
