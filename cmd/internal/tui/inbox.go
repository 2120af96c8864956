package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"kangentic/cmd/internal/tui/canvas"
	"kangentic/cmd/internal/tui/jobs"
	"kangentic/cmd/internal/tui/keys"
	"kangentic/cmd/internal/tui/list"
	"kangentic/cmd/internal/tui/theme"
	"kangentic/hooks"
)

// inboxScreen lists the notifications, newest first.
type inboxScreen struct {
	canvas   *canvas.Canvas
	overview *hooks.Overview
	queue    *jobs.Queue
	pages    *pages
	actions  *actions
	general  func() []keys.Binding
	list     list.List
}

func (s *inboxScreen) draw(area canvas.Area) []string {
	var entries []list.Entry
	for _, notification := range slices.Backward(s.overview.Notifications) {
		entries = append(entries, list.Entry{
			Sign:  s.canvas.Accent.Styled(theme.OneLine(string(notification.Cause))),
			Title: notification.Title,
			Note:  theme.When(notification.At),
			Text:  notification.Body,
		})
	}
	return s.list.Draw(s.canvas, area, entries, "There are no notifications.")
}

func (s *inboxScreen) keyMap() keys.Map {
	hasEntries := s.count() > 0
	own := []keys.Binding{
		keys.Do("enter", s.goToCard).InBarIf(hasEntries, "go to the card"),
		keys.Bind("d delete", s.clearSelected).InBarIf(hasEntries, "clear"),
		keys.Bind("x", s.clearAll).InBarIf(hasEntries, "clear all"),
		s.pages.key("esc", boardPage).InBar("board"),
	}
	return keys.Map{
		Bindings: slices.Concat(own, cursorKeys(s.step), s.general()),
		Last:     []keys.Hint{helpHint, quitHint},
	}
}

func (s *inboxScreen) count() int { return len(s.overview.Notifications) }

// selected is nil if the list is empty.
func (s *inboxScreen) selected() *hooks.Notification {
	if s.list.Row() >= s.count() {
		return nil
	}
	return &s.overview.Notifications[s.count()-1-s.list.Row()]
}

func (s *inboxScreen) goToCard() {
	selected := s.selected()
	if selected == nil {
		return
	}
	s.actions.showAll()
	s.pages.open(boardPage)
	s.actions.selectCard(selected.Task)
}

func (s *inboxScreen) clearSelected() tea.Cmd {
	selected := s.selected()
	if selected == nil {
		return nil
	}
	return s.queue.Start(jobs.ClearNotification(*selected))
}

func (s *inboxScreen) clearAll() tea.Cmd {
	if s.count() == 0 {
		return nil
	}
	return s.queue.Start(jobs.ClearInbox())
}

func (s *inboxScreen) step(_, rows int) { s.list.GoTo(s.list.Row()+rows, s.count()) }

func (s *inboxScreen) update(msg tea.Msg) tea.Cmd {
	s.step(0, wheelRows(msg))
	return nil
}

func (s *inboxScreen) load() tea.Cmd { return nil }

func (s *inboxScreen) leave() { s.list = list.List{} }

// newestArrival returns the last of the notifications now, unless it was there before. Counting them would not tell,
// since one may end as another arrives.
func newestArrival(before, now []hooks.Notification) *hooks.Notification {
	if len(now) == 0 {
		return nil
	}
	newest := &now[len(now)-1]
	if slices.ContainsFunc(before, func(n hooks.Notification) bool { return n.ID == newest.ID }) {
		return nil
	}
	return newest
}
