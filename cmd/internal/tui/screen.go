package tui

import (
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"kangentic/hooks"
)

const (
	leastWidth, leastHeight = 30, 10
	dialogWidth             = 80
	// sideBySide is the least width at which the details leave room for the board.
	sideBySide  = 120
	noticeLines = 3
)

func (m *model) View() tea.View {
	view := tea.NewView(strings.Join(m.draw(), "\n"))
	view.AltScreen = true
	view.MouseMode = tea.MouseModeCellMotion
	return view
}

func (m *model) draw() []string {
	m.targets = m.targets[:0]
	if m.width < leastWidth || m.height < leastHeight {
		return []string{m.cut("Too small a window.", m.width)}
	}
	// The row for a banner is always there, so that cards never jump under the mouse.
	lines := []string{m.header(), m.bannerRow(1)}
	top := len(lines)
	height := m.height - len(lines) - 1
	lines = append(lines, m.beside([][]string{m.body(top, height)}, []int{m.width}, height)[:height]...)
	if m.dialog != nil {
		width := min(m.width, dialogWidth)
		box := m.dialog.view(m, width, height)
		m.overlay(lines[top:], box, (m.width-width)/2, max(height-len(box), 0)/3, width)
	}
	notice := m.noticeRows()
	copy(lines[len(lines)-len(notice):], notice)
	if m.dialog != nil {
		return append(lines, m.cut(m.dialog.bar(m), m.width))
	}
	return append(lines, m.cut(m.keyBar(), m.width))
}

// body leaves its last row for a notice.
func (m *model) body(top, height int) []string {
	height--
	switch {
	case m.onList():
		return m.drawList(top, height)
	case m.detail == nil:
		return m.drawLanes(top, m.width, height)
	case m.width < sideBySide:
		return m.detail.draw(m, 0, top, m.width, height)
	}
	left := m.width * 2 / 5
	return m.beside([][]string{m.drawLanes(top, left, height), m.detail.draw(m, left, top, m.width-left, height)}, []int{left, m.width - left}, height)
}

// overlay fades what lies under a box.
func (m *model) overlay(under, box []string, x, y, width int) {
	for i := 0; i < len(under) && box != nil; i++ {
		plain := ansi.Strip(under[i])
		if i < y || i >= y+len(box) {
			under[i] = m.line.Styled(plain)
			continue
		}
		right := m.measure.TruncateLeft(plain, x+width, "")
		if m.widthOf(right) > m.width-x-width { // a wide character lay under the edge
			right = " " + m.measure.TruncateLeft(plain, x+width+1, "")
		}
		under[i] = m.line.Styled(m.fit(m.measure.Truncate(plain, x, ""), x)) + box[i-y] + m.line.Styled(right)
	}
}

func (m *model) noticeRows() (rows []string) {
	mark := "  "
	ink := m.accent
	if m.notice.failed {
		mark = "✗ "
		ink = m.bad
	} else if m.jobs.running > 0 {
		mark = m.spinner.View() + " "
	}
	text := m.notice.text
	if text == "" && m.jobs.running > 0 {
		text = "Working…"
	}
	for _, line := range m.gist(text, m.width-4, noticeLines) {
		rows = append(rows, ink.Styled(" "+mark+line))
		mark = "  "
	}
	return rows
}

func (m *model) header() string {
	counted := func(name string, count int) string {
		if count == 0 {
			return name
		}
		return fmt.Sprintf("%s (%d)", name, count)
	}
	line := " " + m.strong.Styled(m.cut(oneLine(m.Project), m.width/6)) + " "
	for i, name := range []string{"Board", counted("Backlog", m.Backlog), "Sessions", counted("Inbox", len(m.Notifications))} {
		tab := m.line.Styled(fmt.Sprint(" ", i+1, " ")) + m.dim.Styled(name) + " "
		if page(i) == m.page {
			tab = m.accent.Bold().Reverse(true).Styled(fmt.Sprint(" ", i+1, " ", name, " "))
		}
		m.addTarget(m.widthOf(line), 0, m.widthOf(tab), 1, target{click: func(m *model) tea.Cmd { return m.open(page(i)) }})
		line += tab
	}
	needy := len(slices.Concat(m.needy...))
	if m.page == sessionsPage {
		needy = len(slices.DeleteFunc(slices.Clone(m.Sessions), func(s hooks.SessionPointer) bool { return !needsPerson(s) }))
	}
	if needy == 0 {
		return m.cut(line, m.width)
	}
	call := m.warn.Bold().Styled(fmt.Sprintf("! %d for you ", needy))
	m.addTarget(m.width-m.widthOf(call), 0, m.widthOf(call), 1, target{click: (*model).nextNeedy})
	return m.spread(line, call, m.width)
}
