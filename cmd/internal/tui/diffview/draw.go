package diffview

import (
	"fmt"
	"slices"
	"strings"

	"kangentic/cmd/internal/difftext"
	"kangentic/cmd/internal/tui/canvas"
	"kangentic/cmd/internal/tui/theme"
	"kangentic/hooks"
)

const (
	// sideBySideWidth is the least width at which the list of files stays beside the code.
	sideBySideWidth = 120
	maxListWidth    = 44
)

// Draw draws all but the Header.
func (v *View) Draw(area canvas.Area) []string {
	c := v.Canvas
	v.window.height = area.Height
	if v.doc.isEmpty() {
		lines := theme.StyleAll(c.Dim, append([]string{""}, c.Indented("  ", v.whyEmpty(), area.Width-2)...))
		if v.isComposing() { // the agent has taken its change back meanwhile
			lines = append(lines, v.composer.Form.View(&c.Theme, area.Width, area.Height-len(lines))...)
		}
		return lines
	}
	if area.Width < sideBySideWidth && v.inList {
		return v.drawList(area)
	}
	if area.Width < sideBySideWidth {
		return v.drawRows(area)
	}
	list := area
	list.Width = min(area.Width/4, maxListWidth)
	code := area
	code.X += list.Width + 1
	code.Width -= list.Width + 1
	return c.Beside(area.Height,
		theme.Block{Lines: v.drawList(list), Width: list.Width},
		theme.Block{Lines: slices.Repeat([]string{c.Line.Styled("│")}, area.Height), Width: 1},
		theme.Block{Lines: v.drawRows(code), Width: code.Width},
	)
}

func (v *View) whyEmpty() string {
	switch {
	case v.diff != nil:
		return difftext.Empty(v.diff)
	case v.problem != "":
		return "There is no diff to show: " + v.problem + "."
	}
	return "Reading the diff…"
}

func (v *View) drawRows(area canvas.Area) []string {
	if area.Width != v.doc.width {
		v.window.keepingPlace(func() { v.doc.setWidth(area.Width) })
	}
	v.window.fillScreen()
	v.window.show(v.window.cursor, area.Height)
	form, formAfter := v.drawComposer(area)

	var lines []string
	for at := v.window.top; len(lines) < area.Height; {
		v.Canvas.AddTarget(canvas.Row(area.X, area.Y+len(lines), area.Width), at)
		lines = append(lines, v.drawRow(at))
		if at == formAfter {
			lines = append(lines, form...)
		}
		next := v.doc.step(at, 1)
		if next == at {
			break
		}
		at = next
	}
	return lines[:min(len(lines), area.Height)]
}

// drawComposer returns the open form, if any, and the row that it follows. It scrolls so that both show.
func (v *View) drawComposer(area canvas.Area) (lines []string, after place) {
	if !v.isComposing() {
		return nil, place{}
	}
	rows := v.doc.rowsOf(v.window.cursor.section)
	after = place{section: v.window.cursor.section, row: v.window.selection().to - 1}
	last := rows[after.row]
	for after.row+1 < v.doc.shown(after.section) && last.continuesIn(&rows[after.row+1]) {
		after.row++
	}
	indent := strings.Repeat(" ", v.window.section().gutter())
	for _, line := range v.composer.Form.View(&v.Canvas.Theme, boxWidth(area.Width, v.window.section()), area.Height-1) {
		lines = append(lines, indent+line)
	}
	v.window.show(place{section: after.section, row: v.window.selection().from}, area.Height)
	v.window.show(after, max(area.Height-len(lines), 1))
	return lines, after
}

// continuesIn reports whether the next row is more of the same line or thread.
func (r *row) continuesIn(next *row) bool {
	return r.line != nil && r.line == next.line || r.thread != nil && r.thread == next.thread
}

// Header draws two lines: the task, and the file that the cursor is in. Call it after Draw.
func (v *View) Header(width int) []string {
	c := v.Canvas
	title := " " + c.Strong.Styled(theme.OneLine(v.title))
	if v.diff == nil {
		return []string{c.Cut(title, width), ""}
	}
	title = " " + c.Dim.Styled(v.diff.ShortID) + " " + c.Strong.Styled(theme.OneLine(v.diff.Title))
	scopeStyle := c.Dim
	if v.diff.SinceReview {
		scopeStyle = c.Warn
	}
	scope := " " + drawCounts(&c.Theme, v.diff.Added, v.diff.Removed) + " " + scopeStyle.Styled(theme.OneLine(difftext.Scope(v.diff)))
	first := c.Spread(title, c.Cut(scope, width*2/3)+" ", width)
	if v.problem != "" {
		return []string{first, c.Cut(c.Bad.Styled(" Not up to date: "+theme.OneLine(v.problem)), width)}
	}
	if v.doc.isEmpty() {
		return []string{first, ""}
	}
	progress := c.Cut(" "+v.progress()+" ", width*2/3)
	position := fmt.Sprintf(" %d/%d ", v.window.cursor.section+1, len(v.doc.sections))
	name := cutStart(&c.Theme, theme.OneLine(v.window.section().name), width-c.Width(progress)-len(position))
	return []string{first, c.Spread(c.Dim.Styled(position)+c.Accent.Styled(name), c.Dim.Styled(progress), width)}
}

func (v *View) progress() string {
	viewed := 0
	for i := range v.diff.Files {
		if v.diff.Files[i].Viewed {
			viewed++
		}
	}
	text := fmt.Sprintf("%d of %d viewed", viewed, len(v.diff.Files))
	if len(v.threads) > 0 {
		text += " · " + hooks.CountThreads(v.threads)
	}
	return text
}

func drawCounts(t *theme.Theme, added, removed int) string {
	return t.Good.Styled(fmt.Sprintf("+%d", added)) + " " + t.Bad.Styled(fmt.Sprintf("-%d", removed))
}

// cutStart keeps the end of a path, which has the file's name, and no part of a folder's.
func cutStart(t *theme.Theme, path string, width int) string {
	excess := t.Width(path) - width
	if excess <= 0 {
		return path
	}
	end := t.Measure.TruncateLeft(path, excess+1, "")
	return "…" + end[max(strings.IndexByte(end, '/'), 0):]
}

func (v *View) drawList(area canvas.Area) []string {
	current := v.window.cursor.section
	v.listTop = min(max(v.listTop, current-area.Height+1), current, max(len(v.doc.sections)-area.Height, 0))
	var lines []string
	for index := v.listTop; index < min(v.listTop+area.Height, len(v.doc.sections)); index++ {
		v.Canvas.AddTarget(canvas.Row(area.X, area.Y+len(lines), area.Width), listEntry{section: index})
		lines = append(lines, v.drawEntry(index, area.Width))
	}
	return lines
}

func (v *View) drawEntry(index, width int) string {
	t := &v.Canvas.Theme
	s := v.doc.sections[index]
	sign := " "
	facts := " "
	style := t.Dim
	if open := s.openThreads(); open > 0 {
		facts += t.Warn.Styled(fmt.Sprintf("●%d", open)) + " "
	}
	if s.file != nil {
		sign = t.Dim.Styled(difftext.Letter(s.file))
		facts += drawCounts(t, s.file.Added, s.file.Removed) + " "
		switch {
		case s.file.Viewed:
			sign = t.Good.Styled("✓")
		case !s.file.Generated:
			style = nil
		}
	}
	pointer := " "
	if index == v.window.cursor.section {
		pointer = t.Accent.Styled("›")
		style = t.Accent.Bold().Reverse(v.inList)
	}
	lead := pointer + sign + " "
	name := cutStart(t, theme.OneLine(s.name), width-t.Width(lead+facts))
	return t.Spread(lead+style.Styled(name), facts, width)
}
