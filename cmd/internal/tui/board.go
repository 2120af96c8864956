package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"kangentic/cmd/internal/tui/canvas"
	"kangentic/cmd/internal/tui/detail"
	"kangentic/cmd/internal/tui/jobs"
	"kangentic/cmd/internal/tui/keys"
	"kangentic/cmd/internal/tui/lanes"
	"kangentic/cmd/internal/tui/theme"
	"kangentic/hooks"
)

// sideBySideWidth is the least width at which the details leave room for the lanes.
const sideBySideWidth = 120

// boardScreen shows the lanes of the board or the backlog, and the details of the selected card.
type boardScreen struct {
	canvas   *canvas.Canvas
	overview *hooks.Overview
	cursor   *lanes.Cursor
	lanes    *lanes.View
	pane     *detail.Pane
	diff     *diffScreen
	queue    *jobs.Queue
	actions  *actions
	general  func() []keys.Binding
}

func (b *boardScreen) draw(area canvas.Area) []string {
	if !b.pane.IsOpen() {
		return b.lanes.Draw(area)
	}
	if area.Width < sideBySideWidth {
		return b.pane.Draw(b.canvas, area, b.cursor.Card())
	}
	left := area
	left.Width = area.Width * 2 / 5
	right := area
	right.X += left.Width
	right.Width -= left.Width
	return b.canvas.Beside(area.Height,
		theme.Block{Lines: b.lanes.Draw(left), Width: left.Width},
		theme.Block{Lines: b.pane.Draw(b.canvas, right, b.cursor.Card()), Width: right.Width},
	)
}

// load keeps the details up with the cursor and the board.
func (b *boardScreen) load() tea.Cmd {
	if b.cursor.Selected() == "" {
		b.pane.Close()
		return nil
	}
	selected := b.cursor.Card()
	if selected == nil {
		return nil
	}
	return b.pane.Follow(selected)
}

func (b *boardScreen) leave() {
	b.cursor.PutBack()
	b.cursor.ClearMarks()
	b.pane.Close()
}

func (b *boardScreen) update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case tea.KeyPressMsg:
		b.pane.Scroll(msg)
	case tea.MouseWheelMsg:
		b.turnWheel(msg)
	case tea.MouseClickMsg:
		if spot, ok := b.spotAt(msg); ok {
			b.cursor.Press(spot)
		}
	case tea.MouseMotionMsg:
		if spot, ok := b.spotAt(msg); ok && b.cursor.Dragging() {
			b.cursor.DragTo(spot)
		}
	case tea.MouseReleaseMsg:
		return b.release(msg)
	}
	return nil
}

// spotAt reports false if the mouse is not over a lane, or that lane has gone since it was drawn.
func (b *boardScreen) spotAt(msg tea.MouseMsg) (lanes.Spot, bool) {
	spot, ok := b.canvas.TargetAt(msg.Mouse()).(lanes.Spot)
	return spot, ok && spot.Lane < len(b.cursor.Lanes())
}

func (b *boardScreen) release(msg tea.MouseReleaseMsg) tea.Cmd {
	if !b.cursor.Dragging() {
		return nil
	}
	spot, overLane := b.spotAt(msg)
	if !overLane {
		b.cursor.PutBack()
		return nil
	}
	isClick := b.cursor.DragTo(spot)
	if isClick {
		b.pane.Open()
	}
	return b.actions.move(b.cursor.Drop())
}

func (b *boardScreen) turnWheel(msg tea.MouseWheelMsg) {
	spot, overLane := b.spotAt(msg)
	if b.pane.IsOpen() && !overLane {
		b.pane.Scroll(msg)
		return
	}
	rows := wheelRows(msg)
	if rows == 0 {
		return
	}
	sideways := 0
	if overLane && !b.cursor.Carrying() {
		sideways = spot.Lane - b.cursor.Lane()
	}
	b.cursor.Step(sideways, rows)
}

// goToNextForPerson reports false if no card needs a person.
func (b *boardScreen) goToNextForPerson() bool {
	ids := b.cursor.NeedPerson()
	if len(ids) == 0 {
		return false
	}
	next := slices.Index(ids, b.cursor.Selected()) + 1
	b.actions.selectCard(ids[next%len(ids)])
	return true
}
