package tui

import (
	"context"
	"fmt"
	"slices"

	"charm.land/bubbles/v2/viewport"
	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"

	"kangentic/schema"
)

// tab is one side of a task.
type tab int

const (
	aboutTab tab = iota
	commentsTab
	historyTab
	screenTab
	transcriptTab
	diffTab
	tabCount
)

func (t tab) String() string {
	return [...]string{"About", "Comments", "History", "Screen", "Transcript", "Diff"}[t]
}

// followsEnd is true of the tabs that grow at the bottom.
func (t tab) followsEnd() bool { return t != aboutTab && t != diffTab }

// content draws what a tab has loaded, at a width.
type content func(m *model, width int) []string

// subject is what the pane shows. A new session has a new screen.
type subject struct {
	task    schema.TaskID
	tab     tab
	session schema.SessionID
	state   schema.SessionState
}

// detail is the pane for the selected card.
type detail struct {
	tab   tab
	shown subject
	// stale is set when the board has changed, and loading until the last load has ended.
	stale, loading bool
	stopLoading    context.CancelFunc

	content content
	// lines are content as drawn at width.
	lines []string
	width int
	pager viewport.Model
}

func (m *model) showDetail(on tab) tea.Cmd {
	if m.detail == nil {
		m.detail = &detail{stopLoading: func() {}}
	}
	m.detail.tab = on
	return nil
}

func (m *model) closeDetail() tea.Cmd {
	if m.detail != nil {
		m.detail.stopLoading()
		m.detail = nil
	}
	return nil
}

func detailKeys() []binding {
	turning := func(names string, by tab) binding {
		return bind(names, "", func(m *model) tea.Cmd { return m.showDetail((m.detail.tab + by + tabCount) % tabCount) })
	}
	return []binding{
		turning("tab right l", 1).inBar("next tab", always), turning("shift+tab left h", -1),
		stepping("]", 0, 1).inBar("next card", always), stepping("[", 0, -1),
		bind("esc q i", "", (*model).closeDetail).inBar("close", always),
	}
}

func (d *detail) scroll(msg tea.Msg) tea.Cmd {
	turnPage(&d.pager, msg)
	return nil
}

// loadDetail keeps the pane up with the cursor and the board.
func (m *model) loadDetail() tea.Cmd {
	d := m.detail
	card := m.card()
	if d == nil || card == nil {
		if m.selected == "" {
			m.closeDetail()
		}
		return nil
	}
	wanted := subject{task: card.ID, tab: d.tab}
	if s := card.Session; s != nil && d.tab == screenTab {
		wanted.session = s.ID
		wanted.state = s.State
	}
	if wanted == d.shown && (d.loading || !d.stale) {
		return nil
	}
	d.stopLoading()
	if wanted.task != d.shown.task || wanted.tab != d.shown.tab {
		d.content = nil
		d.lines = nil
		d.pager = viewport.Model{}
	}
	ctx, stop := context.WithCancel(m.ctx)
	d.shown = wanted
	d.stale = false
	d.loading = true
	d.stopLoading = stop
	unlessStopped := func(change func()) outcome {
		return func(*model) tea.Cmd {
			if ctx.Err() == nil {
				change()
			}
			return nil
		}
	}
	show := func(loaded content) {
		m.send(unlessStopped(func() {
			d.content = loaded
			d.width = 0
		}))
	}
	return func() tea.Msg {
		if err := load(ctx, m.dir, card, wanted.tab, show); err != nil {
			show(remark(err.Error()))
		}
		return unlessStopped(func() { d.loading = false })
	}
}

func (d *detail) draw(m *model, x, y, width, height int) []string {
	const chromeRows = 4
	tabs := ""
	for t := range tabCount {
		name := m.dim.Styled(" " + t.String() + " ")
		if t == d.tab {
			name = m.accent.Bold().Reverse(true).Styled(" " + t.String() + " ")
		}
		m.addTarget(x+2+m.widthOf(tabs), y+1, m.widthOf(name), 1, target{click: func(m *model) tea.Cmd { return m.showDetail(t) }})
		tabs += name
	}
	following := d.tab.followsEnd() && d.pager.AtBottom()
	d.pager.SetHeight(height - chromeRows)
	if d.content != nil && d.width != width {
		d.lines = d.content(m, width-4)
		d.width = width
		d.pager.SetWidth(width)
		d.pager.SetContentLines(make([]string, len(d.lines))) // it only counts them
	}
	if following {
		d.pager.GotoBottom()
	}
	f := frame{Border: lipgloss.RoundedBorder(), ink: m.accent}
	if card := m.card(); card != nil {
		f.topLeft = m.dim.Styled(card.ShortID) + " " + m.strong.Styled(oneLine(card.Title))
	}
	if len(d.lines) > d.pager.Height() {
		f.bottom = m.dim.Styled(fmt.Sprintf("↑↓ %d–%d of %d", d.pager.YOffset()+1, d.pager.YOffset()+d.pager.Height(), len(d.lines)))
	}
	lines := slices.Concat([]string{tabs, ""}, inView(&d.pager, d.lines), make([]string, height))
	return m.framed(f, lines[:height-2], width)
}
