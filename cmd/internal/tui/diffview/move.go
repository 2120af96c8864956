package diffview

import tea "charm.land/bubbletea/v2"

const wheelRows = 3

// goToFile goes back to the start of the present file before it goes to an earlier one.
func (v *View) goToFile(direction int) {
	to := v.window.cursor.section + direction
	if direction < 0 && v.window.cursor.row > 0 && !v.inList {
		to = v.window.cursor.section
	}
	if to >= 0 && to < len(v.doc.sections) {
		v.window.jump(place{section: to})
	}
}

func (v *View) goToHunk(direction int) {
	isOpen := func(s *section) bool { return !s.folded }
	startsHunk := func(_ *section, r *row) bool { return r.isStop && r.thread == nil }
	found, ok := v.doc.seek(v.window.cursor, direction, isOpen, startsHunk)
	if !ok || found.compare(v.window.cursor)*direction <= 0 {
		v.Notice.Say("There are no more hunks that way.")
		return
	}
	v.window.jump(found)
}

func (v *View) goToThread(direction int) {
	hasThreads := func(s *section) bool { return len(s.threads) > 0 }
	startsThread := func(_ *section, r *row) bool { return r.isStop && r.thread != nil }
	found, ok := v.doc.seek(v.window.cursor, direction, hasThreads, startsThread)
	if !ok {
		v.Notice.Say("There are no threads yet; c comments on a line.")
		return
	}
	v.window.jump(found)
}

// listEntry is the target of a click in the list of files.
type listEntry struct{ section int }

// Point takes what the mouse does. Dragging over lines selects them.
func (v *View) Point(msg tea.Msg) {
	event, isMouse := msg.(tea.MouseMsg)
	if !isMouse || v.doc.isEmpty() {
		return
	}
	target := v.Canvas.TargetAt(event.Mouse())
	switch msg := msg.(type) {
	case tea.MouseWheelMsg:
		v.turnWheel(msg, target)
	case tea.MouseClickMsg:
		v.click(target)
	case tea.MouseMotionMsg:
		if at, ok := target.(place); ok {
			v.window.dragTo(at)
		}
	case tea.MouseReleaseMsg:
		v.window.dragFrom = nil
	}
}

func (v *View) turnWheel(msg tea.MouseWheelMsg, target any) {
	direction := map[tea.MouseButton]int{tea.MouseWheelUp: -1, tea.MouseWheelDown: 1}[msg.Button]
	if _, overList := target.(listEntry); overList && direction != 0 {
		v.goToFile(direction)
		return
	}
	v.window.scroll(direction * wheelRows)
}

func (v *View) click(target any) {
	v.inList = false
	switch target := target.(type) {
	case listEntry:
		v.window.jump(place{section: target.section})
	case place:
		v.window.mark = nil
		v.window.cursor = target
		if target.row == 0 {
			v.window.toggleFold()
			return
		}
		v.window.dragFrom = &target
	}
}
