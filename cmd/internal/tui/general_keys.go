package tui

import (
	"math"
	"slices"

	tea "charm.land/bubbletea/v2"

	"kangentic/cmd/internal/tui/dialog"
	"kangentic/cmd/internal/tui/jobs"
	"kangentic/cmd/internal/tui/keys"
	"kangentic/cmd/internal/tui/theme"
	"kangentic/hooks"
	"kangentic/schema"
)

func attachWord(overview *hooks.Overview) string {
	return "attach (" + overview.Config.DetachKey.String() + " returns)"
}

var (
	helpHint = keys.Hint{Key: "?", Word: "help"}
	quitHint = keys.Hint{Key: "q", Word: "quit"}
)

// generalKeys work on every page.
func (m *model) generalKeys() []keys.Binding {
	return []keys.Binding{
		m.pages.key("1", boardPage).HelpAs("1 2", "board, backlog"),
		m.pages.key("2", backlogPage),
		m.pages.key("3", sessionsPage).HelpAs("3 4", "all sessions, inbox"),
		m.pages.key("4", inboxPage),
		m.nextForPersonKey().Help("next that needs you"),
		keys.Bind("u", func() tea.Cmd { return m.queue.Start(jobs.Undo()) }).Help("undo"),
		keys.Bind("S", m.actions.sync).Help("sync with the remote"),
		keys.Bind("R", m.actions.reviewLayout).Help("review the layout"),
		keys.Bind("I", m.banners.resumeAll).Help("resume the interrupted"),
		keys.Bind("B", m.actions.recoverRemoved).HelpAs("B X", "removed: recover, accept"),
		keys.Bind("X", m.actions.acceptRemoved),
		keys.Bind("W", m.banners.read).Help("read the warnings"),
		keys.Do("?", func() { m.dialogs.Open(dialog.NewReader("Keys", m.drawHelp)) }).Help("help"),
		keys.Bind("q ctrl+c", m.quit).Help("quit; agents go on"),
		keys.Bind("ctrl+z", func() tea.Cmd { return tea.Suspend }),
	}
}

func (m *model) nextForPersonKey() keys.Binding {
	useful := m.pages.current == sessionsPage && m.sessions.countNeedingPerson() > 0
	return keys.Bind("!", m.goToNextForPerson).InBarIf(useful, "next for you")
}

// goToNextForPerson moves the cursor to the next card or session that needs a person.
func (m *model) goToNextForPerson() tea.Cmd {
	found := false
	switch {
	case m.pages.current == sessionsPage:
		found = m.sessions.goToNextForPerson()
	case m.pages.current.showsLanes():
		found = m.board.goToNextForPerson()
	}
	elsewhere := m.tasksForPerson()
	switch {
	case found:
	case m.pages.current != boardPage && len(elsewhere) > 0:
		m.pages.open(boardPage)
		m.actions.selectCard(elsewhere[0])
	default:
		m.notice.Say("Nothing here waits for you.")
	}
	return nil
}

// tasksForPerson begins with the cards that the header counts. The status also has those that are in no lane now,
// but it is read a moment earlier, and so can lack the newest.
func (m *model) tasksForPerson() []schema.TaskID {
	ids := m.cursor.NeedPerson()
	for _, task := range m.feed.Overview.Status.NeedsPerson {
		ids = append(ids, task.ID)
	}
	return ids
}

// cursorKeys move the cursor of a screen, by lanes to the right and by rows down.
func cursorKeys(step func(lanes, rows int)) []keys.Binding {
	const (
		pageRows = 5
		allRows  = math.MaxInt32
	)
	stepping := func(names string, lanes, rows int) keys.Binding {
		return keys.Do(names, func() { step(lanes, rows) })
	}
	return []keys.Binding{
		stepping("left h", -1, 0).HelpAs("←↓↑→ hjkl", "go to a card"),
		stepping("right l", 1, 0),
		stepping("up k", 0, -1),
		stepping("down j", 0, 1),
		stepping("home g", 0, -allRows).HelpAs("g G", "top, bottom"),
		stepping("end G", 0, allRows),
		stepping("pgup ctrl+u", 0, -pageRows),
		stepping("pgdown ctrl+d", 0, pageRows),
	}
}

// wheelRows returns how many rows down a message turns the mouse wheel.
func wheelRows(msg tea.Msg) int {
	wheel, _ := msg.(tea.MouseWheelMsg)
	switch wheel.Button {
	case tea.MouseWheelUp:
		return -1
	case tea.MouseWheelDown:
		return 1
	}
	return 0
}

// drawHelp sets the groups of keys two abreast where there is room.
func (m *model) drawHelp(t *theme.Theme, width int) []string {
	const groupWidth = 34
	look := keys.Help(t, "Look", slices.Concat(cursorKeys(m.cursor.Step), m.board.filterKeys()))
	cards := keys.Help(t, "Cards", m.board.cardKeys())
	agents := keys.Help(t, "Agents", m.board.agentKeys())
	finishing := keys.Help(t, "Finishing", m.board.finishingKeys())
	atHand := keys.Help(t, "At hand", m.board.handKeys())
	anywhere := keys.Help(t, "Anywhere", m.generalKeys())
	if width < 2*groupWidth {
		return slices.Concat(cards, agents, finishing, look, atHand, anywhere)
	}
	left := theme.Block{Lines: slices.Concat(cards, look, atHand), Width: width / 2}
	right := theme.Block{Lines: slices.Concat(agents, finishing, anywhere), Width: width - left.Width}
	lines := t.Beside(0, left, right)
	return lines[:len(lines)-1] // the last is empty
}
