// Package list draws entries under one another, a screenful at a time, with a cursor on one of them.
package list

import (
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"

	"kangentic/cmd/internal/tui/canvas"
	"kangentic/cmd/internal/tui/theme"
)

const (
	markWidth = 3
	signWidth = 14
	textRows  = 2
	entryRows = 1 + textRows
)

// Entry is a line with some text under it.
type Entry struct {
	// Sign is drawn as it is. The other fields may be anyone's text.
	Sign  string
	Title string
	// Note stands at the right edge.
	Note string
	Text string
}

// List is the cursor in a list. The zero value is on the first entry.
type List struct{ row int }

// Row returns the index of the entry under the cursor.
func (l *List) Row() int { return l.row }

// GoTo moves the cursor as near to a row as count entries allow.
func (l *List) GoTo(row, count int) { l.row = max(min(row, count-1), 0) }

// Draw draws the screenful that has the cursor, or the remark if there are no entries.
func (l *List) Draw(c *canvas.Canvas, area canvas.Area, entries []Entry, remark string) []string {
	if len(entries) == 0 {
		return []string{"", c.Dim.Styled(" " + remark)}
	}
	l.GoTo(l.row, len(entries))
	perScreen := max(area.Height/entryRows, 1)
	first := l.row - l.row%perScreen
	end := min(first+perScreen, len(entries))

	var lines []string
	for row := first; row < end; row++ {
		entryArea := canvas.Area{X: area.X, Y: area.Y + len(lines), Width: area.Width, Height: entryRows}
		c.AddButton(entryArea, func() tea.Cmd {
			l.row = row
			return nil
		})
		lines = append(lines, entries[row].draw(&c.Theme, row == l.row, area.Width)...)
	}
	if below := len(entries) - end; below > 0 {
		last := len(lines) - 1
		lines[last] = c.Spread(lines[last], c.Dim.Styled(fmt.Sprintf(" ↓%d ", below)), area.Width)
	}
	return lines
}

func (e Entry) draw(t *theme.Theme, selected bool, width int) []string {
	mark := strings.Repeat(" ", markWidth)
	title := theme.OneLine(e.Title)
	if selected {
		mark = t.Accent.Styled(" ▸ ")
		title = t.Strong.Styled(title)
	}
	note := t.Dim.Styled(" " + t.Cut(theme.OneLine(e.Note), width/3) + " ")
	lines := []string{t.Spread(mark+t.Fit(e.Sign, signWidth)+title, note, width)}

	const indent = markWidth + signWidth
	text := make([]string, textRows)
	copy(text, t.Excerpt(e.Text, width-indent-1, textRows))
	for _, line := range text {
		lines = append(lines, strings.Repeat(" ", indent)+t.Dim.Styled(line))
	}
	return lines
}
