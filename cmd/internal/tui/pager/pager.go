// Package pager scrolls lines that are already drawn, by the keys and the mouse wheel.
package pager

import (
	"fmt"

	"charm.land/bubbles/v2/viewport"
	tea "charm.land/bubbletea/v2"
)

const wheelLines = 3

// Pager is a window on lines. The zero value is empty and ready for use.
type Pager struct {
	lines []string
	// view only counts lines. It cannot draw them, since it measures emoji in one way only.
	view viewport.Model
}

// SetHeight says how many lines show.
func (p *Pager) SetHeight(height int) { p.view.SetHeight(height) }

// SetLines replaces the lines, and keeps the position if they are long enough.
func (p *Pager) SetLines(lines []string, width int) {
	p.lines = lines
	p.view.SetWidth(width)
	p.view.SetContentLines(make([]string, len(lines)))
}

// Visible returns the lines that show.
func (p *Pager) Visible() []string {
	top := min(p.view.YOffset(), len(p.lines))
	bottom := min(top+p.view.Height(), len(p.lines))
	return p.lines[top:bottom]
}

// Position says which lines show. It is empty if all do.
func (p *Pager) Position() string {
	if len(p.lines) <= p.view.Height() {
		return ""
	}
	top := p.view.YOffset()
	return fmt.Sprintf("↑↓ %d–%d of %d", top+1, top+p.view.Height(), len(p.lines))
}

// AtBottom reports whether the last line shows.
func (p *Pager) AtBottom() bool { return p.view.AtBottom() }

// GotoBottom scrolls to the last line.
func (p *Pager) GotoBottom() { p.view.GotoBottom() }

// Update scrolls if msg asks for that.
func (p *Pager) Update(msg tea.Msg) {
	switch msg := msg.(type) {
	case tea.KeyPressMsg:
		p.press(msg.String())
	case tea.MouseWheelMsg:
		switch msg.Button {
		case tea.MouseWheelUp:
			p.view.ScrollUp(wheelLines)
		case tea.MouseWheelDown:
			p.view.ScrollDown(wheelLines)
		}
	}
}

func (p *Pager) press(key string) {
	switch key {
	case "up", "k":
		p.view.ScrollUp(1)
	case "down", "j":
		p.view.ScrollDown(1)
	case "pgup", "ctrl+u":
		p.view.PageUp()
	case "pgdown", "ctrl+d":
		p.view.PageDown()
	case "home", "g":
		p.view.GotoTop()
	case "end", "G":
		p.view.GotoBottom()
	}
}
