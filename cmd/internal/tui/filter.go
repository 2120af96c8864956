package tui

import (
	"slices"
	"strings"

	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"
	"charm.land/huh/v2"

	"kangentic/gitboard"
	"kangentic/hooks"
	"kangentic/schema"
)

// filter narrows the board and the backlog alike.
type filter struct {
	hooks.Filter
	words string
}

// String is empty for a filter that hides nothing.
func (f filter) String() string {
	var parts []string
	if strings.TrimSpace(f.words) != "" {
		parts = append(parts, `"`+f.words+`"`)
	}
	for _, label := range f.Labels {
		parts = append(parts, "#"+string(label))
	}
	if f.Priority != "" {
		parts = append(parts, "priority "+string(f.Priority))
	}
	if f.Assignee != "" {
		parts = append(parts, "@"+strings.TrimPrefix(f.Assignee, "@"))
	}
	return oneLine(strings.Join(parts, " "))
}

func (m *model) chooseFilter() tea.Cmd {
	chosen := m.filter.Filter
	labels := gitboard.JoinLabels(m.filter.Labels)
	return m.ask("Show only",
		lineField("Labels, with commas between", &labels), priorityField(&chosen.Priority, huh.NewOption[schema.Priority]("any", "")), lineField("Assignee", &chosen.Assignee),
	).with(func() tea.Cmd {
		chosen.Labels = splitLabels(labels)
		chosen.Assignee = strings.TrimSpace(chosen.Assignee)
		m.filter.Filter = chosen
		return nil
	})
}

// search is a dialog in the key bar. The board follows each key.
type search struct{ input textinput.Model }

func (m *model) search() tea.Cmd {
	s := &search{textinput.New()}
	styles := textinput.Styles{}
	styles.Cursor.Color = m.accentColor
	s.input.SetStyles(styles)
	s.input.Prompt = " / "
	s.input.SetValue(m.filter.words)
	m.dialog = s
	return s.input.Focus()
}

func (s *search) update(m *model, msg tea.Msg) (cmd tea.Cmd) {
	switch press, _ := msg.(tea.KeyPressMsg); press.String() {
	case "esc", "ctrl+c":
		m.dialog = nil
		m.filter.words = ""
	case "enter", "down":
		m.dialog = nil
		if m.selected == "" {
			m.step(max(slices.IndexFunc(m.lanes, func(s hooks.Stack) bool { return len(s.IDs) > 0 }), 0)-m.lane, 0)
		}
	default:
		s.input, cmd = s.input.Update(msg)
		m.filter.words = s.input.Value()
	}
	return cmd
}

func (*search) view(*model, int, int) []string { return nil }

func (s *search) bar(m *model) string {
	hints := m.hints([]hint{{"enter", "keep"}, {"esc", "clear"}})
	return m.fit(s.input.View(), m.width-m.widthOf(hints)-1) + hints
}
