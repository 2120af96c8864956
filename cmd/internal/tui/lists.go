package tui

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"kangentic/adapters/session"
	"kangentic/hooks"
	"kangentic/schema"
)

// entry is a row of the sessions or the inbox.
type entry struct {
	task schema.TaskID
	// dir is the project of a session.
	dir                      string
	sign, title, aside, text string
}

func (m *model) onList() bool { return m.page == sessionsPage || m.page == inboxPage }

func needsPerson(s hooks.SessionPointer) bool {
	return s.State == schema.SessionWaiting || s.State == schema.SessionFailed
}

func (m *model) entries() (entries []entry) {
	if m.page == inboxPage {
		for _, n := range slices.Backward(m.Notifications) {
			entries = append(entries, entry{task: n.Task, sign: m.accent.Styled(oneLine(string(n.Cause))), title: n.Title, aside: when(n.At), text: n.Body})
		}
		return entries
	}
	for _, s := range m.Sessions {
		entries = append(entries, entry{
			task: s.Task, dir: s.Project, sign: m.state(s.State), title: s.Title,
			aside: fmt.Sprintf("%s  %s  %s", filepath.Base(s.Project), s.ShortID, s.Agent), text: cmp.Or(s.Reason, s.LastMessage),
		})
	}
	return entries
}

func when(at time.Time) string { return at.Local().Format("Jan 2 15:04") }

func listKeys(on page) []binding {
	onEntry := func(names, word string, do func(*model, entry) tea.Cmd) binding {
		return bind(names, "", func(m *model) tea.Cmd {
			if entries := m.entries(); m.listRow < len(entries) {
				return do(m, entries[m.listRow])
			}
			return nil
		}).inBar(word, func(m *model) bool { return len(m.entries()) > 0 })
	}
	back := opening("esc", boardPage).inBar("board", always)
	if on == inboxPage {
		return []binding{
			onEntry("enter", "go to the card", func(m *model, e entry) tea.Cmd {
				m.showAll()
				m.open(boardPage)
				m.seek(e.task)
				return nil
			}),
			onEntry("x", "clear all", func(m *model, _ entry) tea.Cmd { return m.clearInbox() }), back,
		}
	}
	return []binding{
		onEntry("enter", "attach ("+session.DetachKey+" returns)", func(m *model, e entry) tea.Cmd { return m.attach(e.task, e.dir) }),
		onEntry("p", "pause", func(m *model, e entry) tea.Cmd { return m.pause(e.task, e.dir) }),
		bind("!", "", (*model).nextNeedy).inBar("next for you", func(m *model) bool { return slices.ContainsFunc(m.Sessions, needsPerson) }), back,
	}
}

func (m *model) drawList(top, height int) (lines []string) {
	const signWidth, entryRows = 12, 3
	entries := m.entries()
	if len(entries) == 0 {
		return []string{"", m.dim.Styled(map[page]string{sessionsPage: " No agent is running, in any project.", inboxPage: " There are no notifications."}[m.page])}
	}
	m.listRow = clamp(m.listRow, len(entries)-1)
	perPage := max(height/entryRows, 1)
	first := m.listRow / perPage * perPage
	for row := first; row < min(first+perPage, len(entries)); row++ {
		e := entries[row]
		mark := "   "
		title := oneLine(e.title)
		if row == m.listRow {
			mark = m.accent.Styled(" ▸ ")
			title = m.strong.Styled(title)
		}
		m.addTarget(0, top+len(lines), m.width, entryRows, target{click: func(m *model) tea.Cmd { return m.step(0, row-m.listRow) }})
		aside := m.dim.Styled(" " + m.cut(oneLine(e.aside), m.width/3) + " ")
		lines = append(lines, m.spread(mark+m.fit(e.sign, signWidth)+title, aside, m.width))
		text := append(m.gist(e.text, m.width-signWidth-4, entryRows-1), make([]string, entryRows)...)
		for _, line := range text[:entryRows-1] {
			lines = append(lines, strings.Repeat(" ", signWidth+3)+m.dim.Styled(line))
		}
	}
	if more := len(entries) - first - perPage; more > 0 {
		last := len(lines) - 1
		lines[last] = m.spread(lines[last], m.dim.Styled(fmt.Sprintf(" ↓%d ", more)), m.width)
	}
	return lines
}
