package tui

import (
	tea "charm.land/bubbletea/v2"

	"kangentic/cmd/internal/tui/canvas"
	"kangentic/cmd/internal/tui/keys"
)

// screen is what fills the window between the banners and the key bar.
type screen interface {
	// keyMap returns the keys that are in force now.
	keyMap() keys.Map
	// update takes the keys that have no binding, and what the mouse does anywhere but on a button.
	update(msg tea.Msg) tea.Cmd
	// load is called after every message. It returns the command that reads what the screen lacks, or nil.
	load() tea.Cmd
	draw(area canvas.Area) []string
	// leave is called when another page is opened.
	leave()
}

// page names what the person can open. The board and the backlog share a screen.
type page int

const (
	boardPage page = iota
	backlogPage
	sessionsPage
	inboxPage
)

func (p page) showsLanes() bool { return p == boardPage || p == backlogPage }

// pages knows which page is open.
type pages struct {
	current page
	screens map[page]screen
	// cover is a screen that lies over the page, or nil.
	cover screen
}

func (p *pages) screen() screen {
	if p.cover != nil {
		return p.cover
	}
	return p.screens[p.current]
}

func (p *pages) uncover() {
	if p.cover != nil {
		p.cover.leave()
		p.cover = nil
	}
}

func (p *pages) open(to page) {
	p.uncover()
	if to == p.current {
		return
	}
	p.screen().leave()
	p.current = to
}

// key binds a key to open a page.
func (p *pages) key(name string, to page) keys.Binding { return keys.Do(name, func() { p.open(to) }) }
