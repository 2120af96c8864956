package diffview

import (
	tea "charm.land/bubbletea/v2"
)

const (
	wheelRows = 3
	// margin is the number of rows that show beyond the cursor, where there is room.
	margin = 3
)

// moveTo keeps a range of lines within one file.
func (v *View) moveTo(to place) {
	switch {
	case v.mark == nil || to.section == v.mark.section:
		v.cursor = to
	case to.section < v.mark.section:
		v.cursor = place{section: v.mark.section}
	default:
		v.cursor = place{section: v.mark.section, row: v.doc.shown(v.mark.section) - 1}
	}
	room := min(margin, (v.height-1)/2)
	v.show(v.doc.step(v.cursor, room), v.height)
	v.show(v.doc.step(v.cursor, -room), v.height)
}

// show scrolls as little as it must to bring a place within the first rows of the screen.
func (v *View) show(at place, rows int) {
	switch {
	case at.compare(v.top) < 0:
		v.top = at
	case v.doc.distance(v.top, at, rows) == rows:
		v.top = v.doc.step(at, 1-rows)
	}
}

func (v *View) moveBy(rows int) { v.moveTo(v.doc.step(v.cursor, rows)) }

// turnPage moves the screen and the cursor together.
func (v *View) turnPage(rows int) {
	v.top = v.doc.step(v.top, rows)
	v.moveBy(rows)
}

// scroll moves the screen, and the cursor only if that would leave it.
func (v *View) scroll(rows int) {
	v.top = v.doc.step(v.top, rows)
	v.fillScreen()
	bottom := v.doc.step(v.top, v.height-1)
	switch {
	case v.cursor.compare(v.top) < 0:
		v.cursor = v.top
	case v.cursor.compare(bottom) > 0:
		v.cursor = bottom
	}
	if v.mark != nil && v.mark.section != v.cursor.section {
		v.mark = nil
	}
}

// fillScreen leaves no empty rows at the bottom while there are rows above the top.
func (v *View) fillScreen() {
	v.top = v.doc.step(v.doc.step(v.top, v.height-1), 1-v.height)
}

// jump opens a folded file, and puts the place high on the screen, since what follows it is what the person wants to read.
func (v *View) jump(to place) {
	v.mark = nil
	v.cursor = to
	v.top = to
	if to.row == 0 {
		return
	}
	v.doc.setFolded(v.section(), false)
	v.top = v.doc.step(to, -v.height/4)
}

// goToFile goes back to the start of the present file before it goes to an earlier one.
func (v *View) goToFile(direction int) {
	to := v.cursor.section + direction
	if direction < 0 && v.cursor.row > 0 && !v.inList {
		to = v.cursor.section
	}
	if to >= 0 && to < len(v.doc.sections) {
		v.jump(place{section: to})
	}
}

func (v *View) goToHunk(direction int) {
	isOpen := func(s *section) bool { return !s.folded }
	startsHunk := func(_ *section, r *row) bool { return r.isStop && r.thread == nil }
	found, ok := v.doc.seek(v.cursor, direction, isOpen, startsHunk)
	if !ok || found.compare(v.cursor)*direction <= 0 {
		v.Notice.Say("There are no more hunks that way.")
		return
	}
	v.jump(found)
}

func (v *View) goToThread(direction int) {
	hasThreads := func(s *section) bool { return len(s.threads) > 0 }
	startsThread := func(_ *section, r *row) bool { return r.isStop && r.thread != nil }
	found, ok := v.doc.seek(v.cursor, direction, hasThreads, startsThread)
	if !ok {
		v.Notice.Say("There are no threads yet; c comments on a line.")
		return
	}
	v.jump(found)
}

// toggleFold opens or closes a resolved thread, or else the file.
func (v *View) toggleFold() {
	if thread := v.row().thread; thread != nil && thread.Resolved {
		v.keepingPlace(func() {
			v.doc.unfolded[thread.ID] = !v.doc.unfolded[thread.ID]
			v.section().rows = nil
		})
		return
	}
	v.foldFile(!v.section().folded)
}

func (v *View) foldFile(folded bool) {
	v.doc.setFolded(v.section(), folded)
	v.mark = nil
	v.cursor.row = 0
	v.show(v.cursor, v.height)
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
		if at, ok := target.(place); ok && v.dragFrom != nil && at.section == v.dragFrom.section && at != v.cursor {
			v.mark = v.dragFrom
			v.cursor = at
		}
	case tea.MouseReleaseMsg:
		v.dragFrom = nil
	}
}

func (v *View) turnWheel(msg tea.MouseWheelMsg, target any) {
	direction := map[tea.MouseButton]int{tea.MouseWheelUp: -1, tea.MouseWheelDown: 1}[msg.Button]
	if _, overList := target.(listEntry); overList && direction != 0 {
		v.goToFile(direction)
		return
	}
	v.scroll(direction * wheelRows)
}

func (v *View) click(target any) {
	v.inList = false
	switch target := target.(type) {
	case listEntry:
		v.jump(place{section: target.section})
	case place:
		v.mark = nil
		v.cursor = target
		if target.row == 0 {
			v.toggleFold()
			return
		}
		v.dragFrom = &target
	}
}
