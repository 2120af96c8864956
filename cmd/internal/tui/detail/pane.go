// Package detail is the pane of the live board that shows the selected card, one tab at a time.
package detail

import (
	"context"
	"time"

	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"

	"kangentic/cmd/internal/tui/canvas"
	"kangentic/cmd/internal/tui/pager"
	"kangentic/cmd/internal/tui/theme"
	"kangentic/hooks"
	"kangentic/schema"
)

// tabRows are the names of the tabs, and an empty line.
const tabRows = 2

// Pane loads its content beside the screen, and shows it when it arrives.
type Pane struct {
	ctx  context.Context
	dir  string
	send func(tea.Msg)

	open bool
	tab  tab
	// latest is the last load that was started, or nil. The messages of any other are ignored.
	latest *load
	// stale is set when the board has changed since that load began.
	stale bool

	content content
	// drawnWidth is the width at which the pager holds the content, or 0 if it must be drawn again.
	drawnWidth int
	pager      pager.Pager
}

// subject is what a load reads. A new session has a new screen, and a new reply is looked at by loading it.
type subject struct {
	task    schema.TaskID
	tab     tab
	session schema.SessionID
	state   schema.SessionState
	since   time.Time
	prompt  schema.PromptID
}

type load struct {
	subject
	stop  context.CancelFunc
	ended bool
}

// Loaded is a message for Take. It brings content, or none to say that a load has ended.
type Loaded struct {
	load    *load
	content content
}

// NewPane returns a closed pane for the project around dir. Its loads call send from other goroutines.
func NewPane(ctx context.Context, dir string, send func(tea.Msg)) *Pane {
	return &Pane{ctx: ctx, dir: dir, send: send}
}

// IsOpen reports whether the pane shows.
func (p *Pane) IsOpen() bool { return p.open }

// Shows reports whether the pane has loaded a tab with that prompt in it.
func (p *Pane) Shows(prompt schema.PromptID) bool {
	return p.content != nil && p.latest.prompt == prompt
}

// Open shows the first tab.
func (p *Pane) Open() {
	p.open = true
	p.tab = aboutTab
}

// Close hides the pane, and stops any load.
func (p *Pane) Close() {
	if p.latest != nil {
		p.latest.stop()
	}
	p.open = false
	p.latest = nil
	p.clear()
}

func (p *Pane) clear() {
	p.content = nil
	p.pager = pager.Pager{}
}

// NextTab goes right, and round from the last tab to the first.
func (p *Pane) NextTab() { p.tab = (p.tab + 1) % tabCount }

// PreviousTab goes left, and round from the first tab to the last.
func (p *Pane) PreviousTab() { p.tab = (p.tab + tabCount - 1) % tabCount }

// Scroll scrolls if msg asks for that.
func (p *Pane) Scroll(msg tea.Msg) { p.pager.Update(msg) }

// MarkStale says that the board has changed, so that Follow loads the content again.
func (p *Pane) MarkStale() { p.stale = true }

// Follow returns the command that loads the card's tab, or nil if the pane is closed or up to date.
func (p *Pane) Follow(card *hooks.Card) tea.Cmd {
	if !p.open {
		return nil
	}
	wanted := subject{task: card.ID, tab: p.tab}
	if card.Session != nil && p.tab == screenTab {
		wanted.session = card.Session.ID
		wanted.state = card.Session.State
		wanted.since = card.Session.Since
	}
	if prompt := card.OpenPrompt(); prompt != nil && (p.tab == aboutTab || p.tab == screenTab) {
		wanted.prompt = prompt.ID
	}
	if last := p.latest; last != nil {
		needsReload := last.ended && p.stale
		if last.subject == wanted && !needsReload {
			return nil
		}
		last.stop()
		if last.task != wanted.task || last.tab != wanted.tab || last.prompt != wanted.prompt {
			p.clear()
		}
	}

	ctx, stop := context.WithCancel(p.ctx)
	started := &load{subject: wanted, stop: stop}
	p.latest = started
	p.stale = false
	show := func(loaded content) { p.send(Loaded{load: started, content: loaded}) }
	return func() tea.Msg {
		if err := loadTab(ctx, p.dir, card, wanted.tab, show); err != nil {
			show(remark(err.Error()))
		}
		return Loaded{load: started}
	}
}

// Take takes in what a load has sent.
func (p *Pane) Take(msg Loaded) {
	if msg.load != p.latest {
		return
	}
	if msg.content == nil {
		p.latest.ended = true
		return
	}
	p.content = msg.content
	p.drawnWidth = 0
}

// Draw draws the pane. The card is nil while it is being read.
func (p *Pane) Draw(c *canvas.Canvas, area canvas.Area, card *hooks.Card) []string {
	following := p.tab.growsAtEnd() && p.pager.AtBottom()
	p.pager.SetHeight(area.Height - theme.FrameHeight - tabRows)
	if p.content != nil && p.drawnWidth != area.Width {
		p.pager.SetLines(p.content(&c.Theme, area.Width-theme.FrameWidth), area.Width)
		p.drawnWidth = area.Width
	}
	if following {
		p.pager.GotoBottom()
	}

	frame := theme.Frame{Border: lipgloss.RoundedBorder(), Style: c.Accent}
	if card != nil {
		frame.Title = c.Dim.Styled(card.ShortID) + " " + c.Strong.Styled(theme.OneLine(card.Title))
	}
	if position := p.pager.Position(); position != "" {
		frame.Footer = c.Dim.Styled(position)
	}
	lines := make([]string, area.Height-theme.FrameHeight)
	lines[0] = p.drawTabs(c, area.X+theme.FrameWidth/2, area.Y+1)
	copy(lines[tabRows:], p.pager.Visible())
	return c.Framed(frame, lines, area.Width)
}

func (p *Pane) drawTabs(c *canvas.Canvas, x, y int) string {
	line := ""
	for each := range tabCount {
		name := " " + tabNames[each] + " "
		drawn := c.Dim.Styled(name)
		if each == p.tab {
			drawn = c.ChosenTab(name)
		}
		c.AddButton(canvas.Row(x+c.Width(line), y, c.Width(drawn)), func() tea.Cmd {
			p.tab = each
			return nil
		})
		line += drawn
	}
	return line
}
