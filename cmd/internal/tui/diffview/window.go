package diffview

import (
	"slices"

	"kangentic/hooks"
)

// margin is the number of rows that show beyond the cursor, where there is room.
const margin = 3

// window is the reader's place in a document: what shows, where the cursor is, and what is selected.
type window struct {
	doc *document
	// top is the first row on the screen, and height the number of rows there.
	top, cursor place
	height      int
	// mark is the other end of a range of lines, or nil.
	mark *place
	// dragFrom is where the mouse button went down, while it is down.
	dragFrom *place
}

// section is the one that the cursor is in. The document must not be empty.
func (w *window) section() *section { return w.doc.sections[w.cursor.section] }

func (w *window) row() *row { return w.doc.row(w.cursor) }

// keepingPlace makes a change to the rows, and leaves the cursor on the same line of code, at the same height.
func (w *window) keepingPlace(change func()) {
	if w.doc.isEmpty() {
		change()
		w.top = place{}
		w.cursor = place{}
		return
	}
	above := w.doc.distance(w.top, w.cursor, w.height)
	cursor := w.doc.bookmark(w.cursor)
	var mark *bookmark
	if w.mark != nil {
		mark = new(w.doc.bookmark(*w.mark))
	}

	change()
	w.dragFrom = nil
	w.mark = nil
	w.cursor = w.doc.find(cursor)
	w.top = w.doc.step(w.cursor, -above)
	if mark == nil {
		return
	}
	if found := w.doc.find(*mark); found.section == w.cursor.section && !w.doc.isEmpty() {
		w.mark = &found
	}
}

// moveTo keeps a range of lines within one file.
func (w *window) moveTo(to place) {
	switch {
	case w.mark == nil || to.section == w.mark.section:
		w.cursor = to
	case to.section < w.mark.section:
		w.cursor = place{section: w.mark.section}
	default:
		w.cursor = place{section: w.mark.section, row: w.doc.shown(w.mark.section) - 1}
	}
	room := min(margin, (w.height-1)/2)
	w.show(w.doc.step(w.cursor, room), w.height)
	w.show(w.doc.step(w.cursor, -room), w.height)
}

// show scrolls as little as it must to bring a place within the first rows of the screen.
func (w *window) show(at place, rows int) {
	switch {
	case at.compare(w.top) < 0:
		w.top = at
	case w.doc.distance(w.top, at, rows) == rows:
		w.top = w.doc.step(at, 1-rows)
	}
}

func (w *window) moveBy(rows int) { w.moveTo(w.doc.step(w.cursor, rows)) }

// turnPage moves the screen and the cursor together.
func (w *window) turnPage(rows int) {
	w.top = w.doc.step(w.top, rows)
	w.moveBy(rows)
}

// scroll moves the screen, and the cursor only if that would leave it.
func (w *window) scroll(rows int) {
	w.top = w.doc.step(w.top, rows)
	w.fillScreen()
	bottom := w.doc.step(w.top, w.height-1)
	switch {
	case w.cursor.compare(w.top) < 0:
		w.cursor = w.top
	case w.cursor.compare(bottom) > 0:
		w.cursor = bottom
	}
	if w.mark != nil && w.mark.section != w.cursor.section {
		w.mark = nil
	}
}

// fillScreen leaves no empty rows at the bottom while there are rows above the top.
func (w *window) fillScreen() {
	w.top = w.doc.step(w.doc.step(w.top, w.height-1), 1-w.height)
}

// jump opens a folded file, and puts the place high on the screen, since what follows it is what the person wants to read.
func (w *window) jump(to place) {
	w.mark = nil
	w.cursor = to
	w.top = to
	if to.row == 0 {
		return
	}
	w.doc.setFolded(w.section(), false)
	w.top = w.doc.step(to, -w.height/4)
}

// toggleFold opens or closes a resolved thread, or else the file.
func (w *window) toggleFold() {
	if thread := w.row().thread; thread != nil && thread.Resolved {
		w.keepingPlace(func() {
			w.doc.unfolded[thread.ID] = !w.doc.unfolded[thread.ID]
			w.section().rows = nil
		})
		return
	}
	w.foldFile(!w.section().folded)
}

func (w *window) foldFile(folded bool) {
	w.doc.setFolded(w.section(), folded)
	w.mark = nil
	w.cursor.row = 0
	w.show(w.cursor, w.height)
}

func (w *window) toggleRange() {
	if w.mark != nil {
		w.mark = nil
		return
	}
	w.mark = new(w.cursor)
}

// selection is the rows between the cursor and the mark, in the cursor's section.
func (w *window) selection() stretch {
	other := w.cursor.row
	if w.mark != nil {
		other = w.mark.row
	}
	return stretch{from: min(w.cursor.row, other), to: max(w.cursor.row, other) + 1}
}

func (w *window) selectedLines() []*hooks.DiffLine {
	selected := w.selection()
	var lines []*hooks.DiffLine
	for _, r := range w.doc.rowsOf(w.cursor.section)[selected.from:selected.to] {
		if r.kind == codeRow {
			lines = append(lines, r.line)
		}
	}
	return slices.Compact(lines)
}

// dragTo selects the rows from where the mouse button went down, within one file.
func (w *window) dragTo(at place) {
	if w.dragFrom != nil && at.section == w.dragFrom.section && at != w.cursor {
		w.mark = w.dragFrom
		w.cursor = at
	}
}
