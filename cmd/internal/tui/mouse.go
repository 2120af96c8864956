package tui

import (
	"image"
	"slices"

	tea "charm.land/bubbletea/v2"
)

// target is a part of the screen that answers the mouse.
type target struct {
	image.Rectangle
	// click, if set, is all that it does. Otherwise it is a column, or a card in one.
	click     func(*model) tea.Cmd
	lane, row int
	isCard    bool
}

func (m *model) addTarget(x, y, width, height int, t target) {
	t.Rectangle = image.Rect(x, y, x+width, y+height)
	m.targets = append(m.targets, t)
}

// targetAt prefers what was drawn last.
func (m *model) targetAt(mouse tea.Mouse) (target, bool) {
	for _, t := range slices.Backward(m.targets) {
		if image.Pt(mouse.X, mouse.Y).In(t.Rectangle) && t.lane < len(m.lanes) {
			return t, true
		}
	}
	return target{}, false
}

func (m *model) point(msg tea.MouseMsg) tea.Cmd {
	mouse := msg.Mouse()
	hit, found := m.targetAt(mouse)
	onBoard := found && hit.click == nil
	switch msg.(type) {
	case tea.MouseWheelMsg:
		return m.scroll(msg, hit, onBoard)
	case tea.MouseClickMsg:
		if mouse.Button != tea.MouseLeft || !found {
			return nil
		}
		m.notice = notice{}
		m.putBack()
		if !onBoard {
			return hit.click(m)
		}
		was := m.selected
		if !hit.isCard {
			return m.step(hit.lane-m.lane, 0)
		}
		m.goTo(hit.lane, hit.row)
		if m.selected != "" {
			m.carried = &carried{placement: m.here(), origin: m.here(), byMouse: true, opens: was == m.selected}
		}
	case tea.MouseMotionMsg, tea.MouseReleaseMsg:
		if m.carried == nil || !m.carried.byMouse {
			return nil
		}
		if onBoard {
			m.carryTo(hit.lane, hit.row)
		}
		if m.carried == nil {
			return nil
		}
		m.carried.opens = m.carried.opens && m.here() == m.carried.origin
		if _, released := msg.(tea.MouseReleaseMsg); !released {
			return nil
		} else if !onBoard {
			return m.putBack()
		} else if m.carried.opens {
			m.showDetail(aboutTab)
		}
		return m.drop()
	}
	return nil
}

func (m *model) scroll(msg tea.MouseMsg, hit target, onBoard bool) tea.Cmd {
	if m.detail != nil && !onBoard {
		return m.detail.scroll(msg)
	}
	lanes := 0
	if onBoard && m.carried == nil {
		lanes = hit.lane - m.lane
	}
	switch msg.Mouse().Button {
	case tea.MouseWheelUp:
		return m.step(lanes, -1)
	case tea.MouseWheelDown:
		return m.step(lanes, 1)
	}
	return nil
}
