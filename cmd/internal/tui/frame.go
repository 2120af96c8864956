package tui

import (
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"

	"kangentic/cmd/internal/tui/canvas"
	"kangentic/cmd/internal/tui/theme"
)

const (
	minWidth       = 30
	minHeight      = 10
	maxDialogWidth = 80
	// The row of the banners is there even if it is empty, so that cards never jump under the mouse.
	bannerRow = 1
	bodyRow   = 2
)

func (m *model) View() tea.View {
	view := tea.NewView(strings.Join(m.draw(), "\n"))
	view.AltScreen = true
	view.WindowTitle = m.needs.windowTitle(&m.feed.Overview)
	view.MouseMode = tea.MouseModeCellMotion
	return view
}

func (m *model) draw() []string {
	c := m.canvas
	c.Begin(m.animation.spinner.View())
	if m.width < minWidth || m.height < minHeight {
		return []string{c.Cut("Too small a window.", m.width)}
	}
	body := m.body(m.height - bodyRow - 1)
	lines := append(m.top(), body...)
	notice := m.notice.draw(c, m.queue.Busy(), m.width)
	copy(lines[len(lines)-len(notice):], notice)
	return append(lines, c.Cut(m.keyBar(), m.width))
}

// top is the rows above the body.
func (m *model) top() []string {
	if m.diff.isOpen() {
		return m.diff.view.Header(m.width)
	}
	filter := ""
	if m.pages.current.showsLanes() {
		filter = m.filter.String()
	}
	return []string{m.header(), m.banners.draw(canvas.Row(0, bannerRow, m.width), filter)}
}

// body is the screen, with any dialog over it. The screen leaves the last row for a notice.
func (m *model) body(height int) []string {
	c := m.canvas
	drawn := m.pages.screen().draw(canvas.Area{Y: bodyRow, Width: m.width, Height: height - 1})
	lines := c.Beside(height, theme.Block{Lines: drawn, Width: m.width})[:height]
	if !m.dialogs.IsOpen() {
		return lines
	}
	box := theme.Block{Width: min(m.width, maxDialogWidth)}
	box.Lines = m.dialogs.Current().View(&c.Theme, box.Width, height)
	if len(box.Lines) > 0 {
		c.Overlay(theme.Block{Lines: lines, Width: m.width}, box)
	}
	return lines
}

func (m *model) keyBar() string {
	if m.dialogs.IsOpen() {
		return m.dialogs.Current().Bar(&m.canvas.Theme, m.width)
	}
	return m.pages.screen().keyMap().Bar(&m.canvas.Theme, m.width)
}

// header has the project's name, a tab for each page, and how many cards or sessions need a person.
func (m *model) header() string {
	c := m.canvas
	overview := &m.feed.Overview
	tabs := []struct {
		page page
		name string
	}{
		{boardPage, "Board"},
		{backlogPage, counted("Backlog", overview.Backlog)},
		{sessionsPage, "Sessions"},
		{inboxPage, counted("Inbox", len(overview.Notifications))},
	}
	line := " " + c.Strong.Styled(c.Cut(theme.OneLine(overview.Project), m.width/6)) + " "
	for i, tab := range tabs {
		key := fmt.Sprintf(" %d ", i+1)
		drawn := c.Line.Styled(key) + c.Dim.Styled(tab.name) + " "
		if tab.page == m.pages.current {
			drawn = c.ChosenTab(key + tab.name + " ")
		}
		c.AddButton(canvas.Row(c.Width(line), 0, c.Width(drawn)), func() tea.Cmd {
			m.pages.open(tab.page)
			return nil
		})
		line += drawn
	}

	needPerson := len(m.cursor.NeedPerson())
	if m.pages.current == sessionsPage {
		needPerson = m.sessions.countNeedingPerson()
	}
	if needPerson == 0 {
		return c.Cut(line, m.width)
	}
	call := c.Warn.Bold().Styled(fmt.Sprintf("! %d for you ", needPerson))
	c.AddButton(canvas.Row(m.width-c.Width(call), 0, c.Width(call)), m.goToNextForPerson)
	return c.Spread(line, call, m.width)
}

func counted(name string, count int) string {
	if count == 0 {
		return name
	}
	return fmt.Sprintf("%s (%d)", name, count)
}
