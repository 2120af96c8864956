package tui

import (
	"math"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"kangentic/adapters/session"
	"kangentic/hooks"
)

// binding is a key with what it does. The key bar and the help are drawn from the same table.
type binding struct {
	keys []string
	// shown is the keys as help has them. A binding without one is covered by its neighbour's.
	shown, help string
	// barred is its word in the key bar, where it stands while offered says so.
	barred  string
	offered func(*model) bool
	do      func(*model) tea.Cmd
}

type keyGroup struct {
	title    string
	bindings []binding
}

func keys(names string) []string { return strings.Fields(names) }

func stepping(names string, lanes, rows int) binding {
	return binding{keys: keys(names), do: func(m *model) tea.Cmd { return m.step(lanes, rows) }}
}

func shoving(names string, lanes, rows int) binding {
	return binding{keys: keys(names), do: func(m *model) tea.Cmd { return m.shove(lanes, rows) }}
}

func opening(name string, to page) binding {
	return binding{keys: keys(name), do: func(m *model) tea.Cmd { return m.open(to) }}
}

func (b binding) described(shown, help string) binding {
	b.shown = shown
	b.help = help
	return b
}

func (b binding) inBar(word string, offered func(*model) bool) binding {
	b.barred = word
	b.offered = offered
	return b
}

func bind(names, help string, do func(*model) tea.Cmd) binding {
	return binding{keys: keys(names), shown: keys(names)[0], help: help, do: do}
}

// onCard binds what needs a selected card.
func onCard(names, help string, do func(*model, *hooks.Card) tea.Cmd) binding {
	return bind(names, help, func(m *model) tea.Cmd {
		if card := m.card(); card != nil {
			return do(m, card)
		}
		return nil
	})
}

func always(*model) bool { return true }

func ifCard(holds func(*hooks.Card) bool) func(*model) bool {
	return func(m *model) bool { return m.card() != nil && (holds == nil || holds(m.card())) }
}

func cursorKeys() []binding {
	const page, end = 5, math.MaxInt32
	return []binding{
		stepping("left h", -1, 0).described("←↓↑→ hjkl", "go to a card"), stepping("right l", 1, 0), stepping("up k", 0, -1), stepping("down j", 0, 1),
		stepping("home g", 0, -end).described("g G", "top, bottom"), stepping("end G", 0, end), stepping("pgup ctrl+u", 0, -page), stepping("pgdown ctrl+d", 0, page),
	}
}

func generalKeys() []binding {
	return []binding{
		opening("1", boardPage).described("1 2", "board, backlog"), opening("2", backlogPage),
		opening("3", sessionsPage).described("3 4", "all sessions, inbox"), opening("4", inboxPage),
		bind("!", "next that needs you", (*model).nextNeedy),
		bind("u", "undo", (*model).undo),
		bind("S", "sync with the remote", (*model).sync),
		bind("R", "review the layout", (*model).review),
		bind("W", "read the warnings", (*model).showBanners),
		bind("?", "help", (*model).help),
		bind("q ctrl+c", "quit; agents go on", (*model).quit),
		{keys: keys("ctrl+z"), do: func(*model) tea.Cmd { return tea.Suspend }},
	}
}

func agentKeys() []binding {
	isBlocked := func(card *hooks.Card) bool { return card.Blocked }
	isPaused := func(card *hooks.Card) bool {
		return card.Session != nil && !isLive(card) && card.Worktree != "" && card.Stage == ""
	}
	return []binding{
		onCard("enter", "attach, or details", (*model).enter).inBar("attach ("+session.DetachKey+" returns)", ifCard(canAttach)),
		onCard("y", "approve", func(m *model, card *hooks.Card) tea.Cmd { return m.start(answering(card, true, "")) }).inBar("approve", ifCard(awaitsAnswer)),
		onCard("n", "reject", (*model).reject).inBar("reject", ifCard(awaitsAnswer)),
		onCard("r", "retry a blocked card", (*model).retry).inBar("retry", ifCard(isBlocked)),
		onCard("p", "pause, resume or start", func(m *model, card *hooks.Card) tea.Cmd {
			if isLive(card) {
				return m.pause(card.ID, "")
			}
			return m.resume(card)
		}).inBar("resume", ifCard(isPaused)),
		onCard("P", "open a pull request", (*model).openPullRequest),
		onCard("x", "run a shortcut", (*model).chooseShortcut),
	}
}

func cardKeys() []binding {
	return []binding{
		onCard("space m", "pick up; or drag", (*model).pickUp).inBar("move", ifCard(nil)),
		shoving("H shift+left", -1, 0).described("H L", "move by a column"), shoving("L shift+right", 1, 0),
		shoving("K shift+up", 0, -1).described("J K", "move down, up"), shoving("J shift+down", 0, 1),
		onCard("tab i", "", func(m *model, _ *hooks.Card) tea.Cmd { return m.showDetail(aboutTab) }).described("tab i", "details").inBar("details", ifCard(nil)),
		bind("a", "", (*model).add).described("a A", "add: form, editor").inBar("add", always), bind("A", "", (*model).addInEditor),
		onCard("e", "", (*model).edit).described("e E", "edit: form, editor").inBar("edit", ifCard(nil)), onCard("E", "", (*model).editInEditor),
		onCard("c", "comment", (*model).comment).inBar("comment", ifCard(nil)),
		onCard("d delete", "delete", (*model).remove),
	}
}

func viewKeys() []binding {
	return []binding{
		bind("/ ctrl+f", "search", (*model).search).inBar("search", always),
		bind("f", "filter", (*model).chooseFilter).inBar("filter", always),
		bind("esc", "show all again", (*model).showAll),
	}
}

func helpGroups() []keyGroup {
	return []keyGroup{{"Look", slices.Concat(cursorKeys(), viewKeys())}, {"Cards", cardKeys()}, {"Agents", agentKeys()}, {"Anywhere", generalKeys()}}
}

// bindings lists those in force. The first for a key wins.
func (m *model) bindings() []binding {
	switch {
	case m.carried != nil:
		return slices.Concat([]binding{
			binding{keys: keys("←↓↑→")}.inBar("choose a place", always),
			bind("enter space m", "", (*model).drop).inBar("put it there", always), bind("esc q ctrl+c", "", (*model).putBack).inBar("put it back", always),
		}, cursorKeys())
	case m.onList():
		return slices.Concat(listKeys(m.page), cursorKeys(), generalKeys())
	case m.detail != nil:
		return slices.Concat(detailKeys(), agentKeys(), cardKeys(), generalKeys())
	}
	return slices.Concat(agentKeys(), cardKeys(), viewKeys(), cursorKeys(), generalKeys())
}

func (m *model) press(msg tea.KeyPressMsg) tea.Cmd {
	for _, b := range m.bindings() {
		if b.do != nil && slices.Contains(b.keys, msg.String()) {
			return b.do(m)
		}
	}
	if m.detail != nil {
		return m.detail.scroll(msg)
	}
	return nil
}

type hint struct{ key, word string }

// keyBar leaves out what does not fit, but never help.
func (m *model) keyBar() string {
	var hints, last []hint
	if m.carried == nil {
		last = []hint{{"?", "help"}, {"q", "quit"}}
	}
	if m.detail != nil {
		last = last[:min(len(last), 1)]
	}
	taken := map[string]bool{}
	for _, b := range m.bindings() {
		if b.barred != "" && !taken[b.keys[0]] && b.offered(m) {
			if more := slices.Concat(hints, []hint{{b.keys[0], b.barred}}); m.widthOf(m.hints(slices.Concat(more, last))) <= m.width {
				hints = more
			}
		}
		for _, name := range b.keys {
			taken[name] = true
		}
	}
	return m.hints(append(hints, last...))
}

func (m *model) hints(hints []hint) string {
	parts := make([]string, len(hints))
	for i, h := range hints {
		parts[i] = m.strong.Styled(h.key) + " " + m.dim.Styled(h.word)
	}
	return " " + strings.Join(parts, "  ")
}

func (m *model) help() tea.Cmd {
	m.dialog = &reader{title: "Keys", lines: helpLines}
	return nil
}

// helpLines sets the groups two abreast where there is room.
func helpLines(m *model, width int) (lines []string) {
	const keyWidth, groupWidth = 11, 34
	var blocks [][]string
	for _, group := range helpGroups() {
		block := []string{m.accent.Bold().Styled(group.title)}
		for _, b := range group.bindings {
			if b.help != "" {
				block = append(block, m.fit(m.strong.Styled(b.shown), keyWidth)+b.help)
			}
		}
		blocks = append(blocks, append(block, ""))
	}
	if width < 2*groupWidth {
		return slices.Concat(blocks...)
	}
	lines = m.beside([][]string{slices.Concat(blocks[0], blocks[3]), slices.Concat(blocks[1], blocks[2])}, []int{width / 2, width - width/2}, 0)
	return lines[:len(lines)-1]
}
